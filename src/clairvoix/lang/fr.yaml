# French in the LIA notation, with the features of Ghio et al. (2020) as Abderrazek (2023) uses them.
name: French
code: fr
espeak_voice: fr

vowels: aa ai ei an au ee ii on ou un uu
consonants: ww uy yy pp tt kk bb dd gg ff ss ch vv zz jj mm nn gn ll rr
# Trained apart, counted as one afterwards.
merged: {ei: ai}
# The LIA's finer vowels, then the archiphonemes that cover them, then other ways to type the IPA.
aliases: {
  oo: au, eu: ee, oe: ee, in: un,
  Ê: ai, Ô: au, Û: ee, μ: un, µ: un,
  g: gg, ʀ: rr, R: rr, ã: an, ẽ: un, õ: "on",
}
accepts_ipa: true

# A phone on neither side has no value for the feature.
vowel_features:
  nasal: {plus: an un on, minus: aa ai ee au ou uu ii}
  back: {plus: au ou an on, minus: ai ee uu ii un}
  round: {plus: ee au ou uu on, minus: aa ai ii an}
  high: {plus: ou uu ii, minus: aa ai ee au an un on}
  low: {plus: aa an, minus: ai ee au ou uu ii un on}
consonant_features:
  sonorant: {plus: mm nn gn ll yy ww uy, minus: pp tt kk bb dd gg ff ss ch vv zz jj}
  continuant: {plus: ff ss ch vv zz jj rr yy ww uy, minus: pp tt kk bb dd gg mm nn gn}
  nasal: {plus: mm nn gn, minus: pp tt kk bb dd gg ff ss ch vv zz jj ll rr yy ww uy}
  voiced: {plus: bb dd gg vv zz jj mm nn gn ll yy ww uy, minus: pp tt kk ff ss ch}
  compact: {plus: kk gg ch jj gn yy, minus: pp tt bb dd ff ss vv zz mm nn ll rr ww uy}
  acute: {plus: tt kk dd gg ss ch zz jj nn gn ll rr yy, minus: pp bb ff vv mm ww uy}

# eSpeak NG's IPA, longest match first. "a|b" gives two pronunciations; a schwa may fall.
ipa: {
  a: aa, ɑ: aa, ɛ: ai, e: ei, ɑ̃: an, o: au, ɔ: au, ə: ee|, ø: ee, œ: ee, i: ii, ɔ̃: "on", u: ou,
  ɛ̃: un, œ̃: un, y: uu, yi: uy ii, ɥ: uy, w: ww, j: yy, p: pp, t: tt, k: kk, b: bb, d: dd, ɡ: gg, f: ff,
  s: ss, ʃ: ch, v: vv, z: zz, ʒ: jj, m: mm, n: nn, ɲ: gn, l: ll, ʁ: rr, r: rr,
  # In loanwords, which eSpeak NG reads as English.
  ɪ: ii, ʊ: ou, æ: aa, ɐ: aa, ʌ: ee, ɒ: au, ɜ: ee rr, əʊ: au, eɪ: ei, aɪ: aa yy, ɔɪ: au yy, ɹ: rr,
  ŋ: gn, θ: ss, ð: zz, h: "", x: rr, ʔ: "", ʲ: "",
}

# Words that eSpeak NG, which sees one word at a time, reads wrongly or in one way out of two.
words:
  y: [ii, yy, ii gg rr ai kk]
  as: [aa, aa ss]
  est: [ai, ei, ai ss tt]
  l'est: [ll ai, ll ei, ll ai ss tt]
  fils: [ff ii ss, ff ii ll]
  plus: [pp ll uu, pp ll uu ss]
  tous: [tt ou, tt ou ss]
  os: [au ss, au]
  sens: [ss an ss, ss an]
  fait: [ff ai, ff ei, ff ai tt]
  but: [bb uu tt, bb uu]
  août: [ou tt, ou]
  donc: [dd on kk, dd on]
  vingt: [vv un, vv un tt]
  fier: [ff yy ai rr, ff yy ei]
  ouate: [ww aa tt]
  abbaye: [aa bb ei ii]
# Other spellings to give eSpeak NG, for further pronunciations.
respellings:
  # The schwa inside "samedi", which it leaves out.
  - ["([aeiouyàâéèêîôû][bcdfgjlmnprstvz]+h?)e(?=([bcdfgptv][lr]|ch|[bcdfgjlmnprstvz])[aeiouyâéèêîôû])", '\1eu']
  # Verbs that it takes for nouns, and the reverse.
  - ["^(couv|ferm|présid|résid|cont|excell|par|influ|équival|néglig)ent$", '\1e']
  - ["^(néglig|diverg|converg)ent$", '\1eant']
  - ["ouent$", oue]
  - ["tsième", tième]
# Other ways to say the phones that it gives.
sound_variants:
  - ["ai$", ei]
  # Before a vowel, a high vowel may become a semivowel; after "cr" or "pl" it gains one.
  - ['(?<![pbtdkgfv] (?:rr|ll) )\bii (?=a[ainu]|e[ie]|o[nu]|un)', "yy "]
  - ['(?<![pbtdkgfv] (?:rr|ll) )\buu (?=a[ainu]|e[ie]|o[nu]|un)', "uy "]
  - ['(?<![pbtdkgfv] (?:rr|ll) )\bou (?=a[ainu]|e[ie]|ii|o[nu]|un)', "ww "]
  - ['(?<=[pbtdkgfv] (?:rr|ll) )ii (?=a[ainu]|e[ie]|o[nu]|un)', "ii yy "]
  - ["gn", nn yy]
  - ["nn yy", gn]

# Optional changes at a word's end. Each may follow those above it.
endings:
  # The mute e.
  - {spelling: "[^aeiouéè]e(s|nt)?$|[gq]ue(s|nt)?$", after: consonant, add: ee}
  # Liaisons.
  - {spelling: "es$", before: vowel, add: zz}
  - {spelling: "(?<!e)s$|[xz]$", before: vowel, not_after: ss, add: zz}
  - {spelling: "(?<!^e)[td]$", before: vowel, not_after: dd, add: tt}
  - {spelling: "(^|')(un|aucun|on|en|mon|ton|son|bien|rien|combien)$", before: vowel, add: nn}
  - {spelling: "^bon$", before: vowel, drop: "on", add: au nn}
  - {spelling: "(^|')(ancien|moyen|certain|prochain|plein|vilain)$", before: vowel, drop: un, add: ai nn}
  - {spelling: "^(trop|beaucoup)$", before: vowel, add: pp}
  - {spelling: "^(premier|dernier|léger)$", before: vowel, add: rr}
  - {spelling: "^long$", before: vowel, add: gg}
  # Numbers.
  - {spelling: "^(six|dix)$", before: vowel, drop: ss, add: zz}
  - {spelling: "^dix$", next_word: "^(huit|neu[fv])", drop: ss, add: zz}
  - {spelling: "^neuf$", next_word: "^(ans|heures|h)$", drop: ff, add: vv}
  - {spelling: "^(six|dix)$", before: consonant, drop: ss}
  - {spelling: "^huit$", before: consonant, drop: tt}
  - {spelling: "^cinq$", before: consonant, drop: kk}
# Words that take a liaison though they start with a semivowel.
link: "^(oi|ouest|ouïe|yeux|hui[ls]|hu[iî]tr|hier$|hyène|io[dn])"
# Words that take none though they start with a vowel sound: those with an aspirated h, and eleven.
no_link: >-
  (?x) ^( onz | 11$
  | h[aâ](ch|ie|ill|in|ï|i[st]$|l[eoé]$|l[eoé]s$|let|ll(?!u)|lt|m(?!eç)|n[cdgnt]|pp|r(?!mon)|s|t|u[st]|vr)
  | h(enn|éraut|ériss|erni|éros$|éron|ers|être|eurt)
  | hi(bou|deu|ppie|ss) | ho(bb|ch|ck|ll|mard|ngr|nt|qu|rde|rs|tt|u) | hu(bl|[eé]|rl|ss|tt) )

rewrites:
  # An elided word belongs to the next one, even across a space or a quotation mark.
  - ["\\b([cdjlmnst]|\\w*qu)'[\\s«“\"]+(?=[aeiouyhàâéèêîôûœ])", "\\1'"]
  - ["\\bd'\\s*(?=\\d)", "d'{dd} "]
  - ["\\bl'\\s*(?=\\d)", "l'{ll} "]
  # The t of "a-t-il" is not the letter's name.
  - ["[-‑]t[-‑](?=(il|elle|on)s?\\b)", " t{tt} "]
# A lone I, V or X is a letter, unless it is an ordinal.
roman_numerals: "\\b([IVX]{2,}(?=(e|ème|ᵉ)?\\b)|[VX](?=(e|ème|ᵉ)\\b)|I(?=(er|ᵉʳ)\\b))"
decimal_mark: ","
decimal_word: virgule
thousands_marks: " \u00a0\u202f"
ordinal_endings: {
  er: "", ers: premiers, ᵉʳ: "", re: première, ère: première, nd: second, nde: seconde,
  e: "", es: "", ᵉ: "", ème: "", èmes: "", eme: "", ième: "",
}
number_variants:
  - ["\\bun$", "une"]
abbreviations:
  m: [monsieur, mètres, emme]
  mme: [madame]
  mmes: [mesdames]
  mlle: [mademoiselle]
  dr: [docteur]
  st: [saint]
  ste: [sainte]
  n°: [numéro]
  cm: [centimètres]
  etc: [et cetera]
  km: [kilomètres]
  kg: [kilogrammes, kilos]
  h: [heures, ache]
  "%": [pour cent]
  "&": [et]
  "+": [plus]
  "=": [égale]
  "@": [arobase]
  "°": [degrés]
  "$": [dollars]
  "€": [euros]
  "£": [livres]

# Frequent here and rare in other languages: they tell which language a prompt is in.
common_words: >-
  le la les de des du un une et est il elle ils elles dans que qui ne pas avec sur au aux ses leur
  nous vous je ce cette à très mais

# French in the LIA notation, with the features of Ghio et al. (2020) as Abderrazek (2023) uses them.
name: French
code: fr
espeak_voice: fr

vowels: aa ai ei an au ee ii on ou un uu
consonants: ww uy yy pp tt kk bb dd gg ff ss ch vv zz jj mm nn gn ll rr
# Trained apart, counted as one afterwards.
merged: {ei: ai}
aliases: {oo: au, eu: ee, oe: ee, in: un}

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

# Optional sounds at a word's end: the mute e, then the liaisons.
endings:
  - {spelling: "[^aeiouéè]e(s|nt)?$|[gq]ue(s|nt)?$", after: consonant, add: ee}
  - {spelling: "[sxz]$", before: vowel, add: zz}
  - {spelling: "(?<!^e)[td]$", before: vowel, add: tt}
  - {spelling: "(^|')(un|aucun|on|en|mon|ton|son|bien|rien)$", before: vowel, add: nn}
  - {spelling: "^(trop|beaucoup)$", before: vowel, add: pp}
  - {spelling: "^(premier|dernier|léger)$", before: vowel, add: rr}
# Words that take no liaison though they start with a vowel sound.
no_link: "^(h[aâ](ut|ch|ie|ll|lt|m|nch|nd|ng|nt|r[dginp]|s|t|ï|in)|héro(s|n)|hériss|hêtre|heurt|hibou|ho(ch|ck|mard|nt|qu|rs|u)|hu(bl|it|rl|tt)|onz)"

decimal_mark: ","
thousands_marks: " \u00a0\u202f"
ordinal_endings: {er: "", re: première, ère: première, e: "", ème: "", eme: ""}
number_variants:
  - ["\\bun$", "une"]
abbreviations:
  m: [monsieur, mètres]
  mme: [madame]
  mlle: [mademoiselle]
  dr: [docteur]
  st: [saint]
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

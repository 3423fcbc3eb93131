# Italian, as an example of a language file. No phonetician has checked it.
name: Italian
code: it          # For num2words, which spells the numbers.
espeak_voice: it

vowels: a e i o u
# The geminates that are frequent enough to learn from a small corpus are phones of their own.
consonants: p pp t tt k kk b d g f v s ss z sh ts ch dj m mm n nn gn l ll gl r rr j w

# eSpeak NG's IPA, longest match first. It writes some geminates long, and others twice.
ipa: {
  a: a, e: e, ɛ: e, i: i, ɪ: i, o: o, ɔ: o, u: u, ʊ: u,
  aː: a, eː: e, ɛː: e, iː: i, oː: o, ɔː: o, uː: u,
  p: p, pː: pp, t: t, tː: tt, k: k, kː: kk, b: b, bː: b, d: d, dː: d, ɡ: g, ɡː: g,
  f: f, ff: f, v: v, vv: v, s: s, ss: ss, z: z, ʃ: sh, ts: ts, tsː: ts, dz: ts, dzː: ts,
  tʃ: ch, tʃː: ch, dʒ: dj, dʒː: dj, m: m, mm: mm, n: n, nn: nn, ŋ: n, ɲ: gn, ɲɲ: gn,
  l: l, ll: ll, ʎ: gl, r: r, ɾ: r, rɾ: rr, j: j, w: w,
}

# Italian has no nasal vowels, so there is no such feature. A phone on neither side has no value.
vowel_features:
  high: {plus: i u, minus: a e o}
  back: {plus: o u, minus: i e}
  low: {plus: a, minus: e i o u}
consonant_features:
  nasal: {plus: m mm n nn gn, minus: p pp t tt k kk b d g f v s ss z sh ts ch dj l ll gl r rr j w}
  voiced: {plus: b d g v z dj, minus: p pp t tt k kk f s ss sh ch}
  continuant: {plus: f v s ss z sh j w, minus: p pp t tt k kk b d g m mm n nn gn}
  long: {plus: pp tt kk ss mm nn ll rr, minus: p t k s m n l r}

decimal_mark: ","
thousands_marks: "."
common_words: il lo la le gli un una di del della che e è non per con sono nel alla

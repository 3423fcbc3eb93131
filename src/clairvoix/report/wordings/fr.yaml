# The words of a report in French. Every language's file has the same keys under `texts`.
code: fr
decimal_mark: ","

texts:
  title: Évaluation de la parole lue
  span: "{low} à {high}"
  out_of: "{n} sur {of}"
  scale: sur une échelle de {low} à {high}, {best} étant le meilleur
  best_is: "meilleur : {best}"
  best: meilleur
  worst: pire
  speaker: Locuteur
  session: Séance
  session_named: séance {name}
  task_named: tâche {name}
  others: Les autres ({n})
  more_on_screen: La suite figure dans le rapport à l’écran.
  blind_spots: Ce que ce rapport ne peut pas dire
  trained_on: "Données du modèle :"

  # The score.
  all_speakers: Tous les locuteurs
  basis: "Évaluation automatique de la parole. Enregistrements retenus : {n} sur {of}, soit {seconds} s de parole."
  interval: "Intervalle à 90 % : {span}"
  interval_head: Intervalle à 90 %
  no_interval: Le modèle ne peut pas estimer l’incertitude de ce score.
  interval_meaning: Pour neuf locuteurs de cette population sur dix, la note des auditeurs devrait être dans l’intervalle.
  bar: "barre : intervalle à 90 %"
  population: >-
    Les scores prédisent les notes données par des auditeurs à cette population : {population}.
    Ils ont peu de sens pour d’autres locuteurs et ne sont pas un diagnostic.
  rated_task: "Tâche écoutée par les auditeurs : {task}."
  from_sound: Le score provient du son seul, sans texte.
  no_predictor: >-
    Aucune note n’est prédite. L’ANPS global est la moyenne des traits phonétiques ; ce n’est pas
    un diagnostic.
  no_score: Pas de score
  none_accepted: Aucun enregistrement n’était exploitable.
  nothing_measured: Il y a trop peu de parole lue pour que ce modèle la mesure.
  unfit: Enregistrements écartés ({n})
  rejected: rejeté
  error: erreur

  # Phonetic features.
  features: Traits phonétiques
  feature: Trait
  sounds: Sons
  global_anps: ANPS global
  anps_by_feature: ANPS par trait
  anps_meaning: >-
    L’ANPS indique avec quelle netteté un groupe de sons porte son trait, de 0 à 1, 1 étant la
    référence saine. Un trait n’est dit altéré que si tout son intervalle est sous la plage saine.
  healthy_controls: Cette plage, établie sur {n} témoins, doit contenir 95 % des lectures saines.
  healthy_reference: >-
    Cette plage doit contenir 95 % des lectures saines ; elle vient de {n} locuteurs de référence,
    dont l’accent, le texte et le micro peuvent être différents.
  altered: "Traits altérés : {n} sur les {of} comparés à la plage saine."
  none_altered: Aucun des {of} traits comparés n’est nettement sous la plage saine.
  none_compared: Aucun trait ne peut être comparé, faute de mots ou de plage saine dans le modèle.
  not_compared: "Non comparés : {n}."
  global_below: Leur moyenne, l’ANPS global, est sous sa plage saine.
  no_features: Aucun trait n’a pu être mesuré. Il faut un texte connu et assez d’occurrences de chaque son.
  explained: "{meaning} Sons : {sounds}. ANPS {value} ; plage saine {healthy}."
  healthy_range: Plage saine
  value_and_interval: Valeur et intervalle à 90 %
  altered_mark: "Altéré : sous la plage saine"
  not_measured: non mesuré
  tokens: "n : sons lus"
  feature_table: Le sens de chaque trait, et ses chiffres
  points: Points
  points_meaning: >-
    Points : ce que chaque trait ajoute au score tiré du son seul ({name}, {value}), par rapport à
    la parole la mieux notée. Ils expliquent ce score, sans être un résultat en eux-mêmes.
  deviation: >-
    Déviation phonologique : {value} trait(s) d’écart avec le texte par son, selon le modèle, dont
    les propres erreurs comptent aussi.
  vowel+: Voyelles avec le trait {feature}
  vowel-: Voyelles sans le trait {feature}
  consonant+: Consonnes avec le trait {feature}
  consonant-: Consonnes sans le trait {feature}
  unknown_feature: Le fichier de langue du modèle définit ce trait par ses sons.

  # The reading.
  reading: Ce qui a été lu
  word_scores: Le petit nombre est le score du mot, {scale}.
  second_scores: "Ce modèle ne note pas les mots : chacun a la teinte de sa seconde de parole."
  phone_scores: Leurs scores sont {scale}.
  marks: Les écarts au texte sont encadrés. Un pointillé signale un son qui ressemblait à un autre.
  point: Survolez un mot pour voir ses sons.
  click: Cliquez sur un mot pour l’entendre.
  no_audio: Le son est introuvable. Il doit se trouver dans le dossier « audio » du rapport.
  skipped: omis
  repetition: répété
  truncation: tronqué
  substitution: remplacé
  insertion: ajouté
  like: proche de /{sound}/
  left_out: omis
  confusion: "/{sound}/ {heard} ({n} sur {of})"
  confusions: "Le plus souvent, selon le modèle :"
  over_time: Le score au fil du temps
  timeline: "{name} d’après le son seul, {scale}"
  timeline_meaning: >-
    Secondes, enregistrements mis bout à bout. Tirets : l’ensemble, {value}. Une seconde isolée est
    imprécise : cherchez une tendance.

  # Sessions.
  sessions: Comparaison des séances
  changed: "Changements de la séance {before} à la séance {after} : {n}."
  unchanged: Aucun changement net de la séance {before} à la séance {after}.
  incomparable: "Les séances {before} et {after} ne sont pas comparables : l’une n’a pas de score."
  better: amélioration
  worse: dégradation
  change: changement
  change_meaning: >-
    Une différence n’est un changement que si les deux intervalles à 90 % sont disjoints. Un autre
    texte ou un autre micro peut aussi en être la cause.
  side_by_side: Toutes les séances côte à côte

  # Pronunciation structure.
  contrasts: Contrastes entre les sons
  vowel_map: Carte des voyelles
  reference: Référence
  vowel_axes: "en gros : postérieures →, fermées ↑"
  merged: /{one}/ et /{other}/ sont confondus.
  closer: /{one}/ et /{other}/ sont plus proches que la normale.
  further: /{one}/ et /{other}/ sont plus éloignés que la normale.
  contrast_meaning: "À vérifier à l’oreille : une courte lecture saine en montre aussi."
  no_contrast: Aucun contraste ne diffère nettement de ceux des locuteurs de référence.
  distance: >-
    Distance aux locuteurs de référence : {value}, sur {n} sons. Plus elle est basse, plus la parole
    en est proche. Elle baisse avec la quantité de parole : ne comparez que des lectures de même durée.

  # The cohort.
  counts: "Locuteurs : {speakers}. Enregistrements acceptés : {accepted} ; rejetés : {rejected} ; en erreur : {errors}."
  results: Résultats
  results_meaning: >-
    Seuls les enregistrements acceptés comptent. Le score principal est suivi de son intervalle à
    90 %. Cliquez sur un locuteur pour ouvrir sa page.
  altered_head: Traits altérés
  accepted_head: Enregistrements retenus
  against_ratings: Comparaison avec les notes des auditeurs
  scatter_meaning: >-
    Chaque point est un locuteur lors d’une séance, évalué par un modèle qui n’a pas appris sur ses
    notes. Sur la ligne de tirets, la prédiction est égale à la note.
  listeners: Note des auditeurs
  listeners_rating: "{name}, selon les auditeurs"
  predicted: Prédiction
  predicted_from_sound: Prédiction d’après le son seul
  cross_validated: validation croisée ({n})
  held_out: test ({n})
  recording: Enregistrement
  verdict: Verdict
  reason: Motif

blind_spots:
  - "L’ANPS mesure l’articulation. Il ne voit pas les troubles de la voix (dysphonie) et ne suit que faiblement la dysarthrie ataxique."
  - "Un accent régional ou étranger abaisse certains traits chez des locuteurs sains, comme les voyelles nasales dans le Midi."
  - "Changer de texte suffit à faire varier un trait jusqu’à 0,15, et quelques phrases ne donnent qu’un ordre de grandeur."
  - "Les écarts au texte et les sons sont repérés automatiquement, parfois à tort. Écoutez avant de conclure."

# A feature that is not here is shown by its name and its sounds.
features:
  vowel [+nasal]: [Voyelles nasales, "L’air passe à la fois par le nez et par la bouche."]
  vowel [-nasal]: [Voyelles orales, "Le voile du palais ferme le passage vers le nez."]
  vowel [+back]: [Voyelles postérieures, "La langue recule."]
  vowel [-back]: [Voyelles antérieures, "La langue avance."]
  vowel [+round]: [Voyelles arrondies, "Les lèvres sont arrondies."]
  vowel [-round]: [Voyelles non arrondies, "Les lèvres sont étirées ou au repos."]
  vowel [+high]: [Voyelles fermées, "La langue monte près du palais."]
  vowel [-high]: [Voyelles moyennes et ouvertes, "La langue reste à distance du palais."]
  vowel [+low]: [Voyelles ouvertes, "La langue est basse et la mâchoire ouverte."]
  vowel [-low]: [Voyelles moyennes et fermées, "La langue est au moins à mi-hauteur."]
  vowel [+tense]: [Voyelles tendues, "Elles sont plus longues, et la langue est loin de sa position de repos."]
  vowel [-tense]: [Voyelles relâchées, "Elles sont plus brèves, et la langue est près de sa position de repos."]
  consonant [+sonorant]: [Consonnes sonantes, "L’air s’écoule librement, sans friction ni explosion."]
  consonant [-sonorant]: [Occlusives et fricatives, "La pression monte derrière un obstacle, d’où une explosion ou une friction."]
  consonant [+continuant]: [Consonnes continues, "L’air ne cesse pas de passer par la bouche."]
  consonant [-continuant]: [Consonnes à occlusion, "Les lèvres ou la langue ferment complètement la bouche."]
  consonant [+nasal]: [Consonnes nasales, "L’air passe par le nez."]
  consonant [-nasal]: [Consonnes orales, "Le voile du palais ferme le passage vers le nez."]
  consonant [+voiced]: [Consonnes sonores, "Les cordes vocales vibrent."]
  consonant [-voiced]: [Consonnes sourdes, "Les cordes vocales ne vibrent pas."]
  consonant [+compact]: [Consonnes du palais, "La langue monte vers le palais, ce qui concentre l’énergie du son dans les fréquences moyennes."]
  consonant [-compact]: [Consonnes diffuses, "La plupart se forment aux lèvres ou aux dents, et leur énergie est étalée sur les fréquences."]
  consonant [+acute]: [Consonnes de la langue, "La langue les articule, et leur son est plus aigu que celui des lèvres."]
  consonant [-acute]: [Consonnes des lèvres, "Les lèvres les articulent, et leur son est grave."]

# A rating that is not here is shown by its name.
ratings:
  severity: sévérité
  intelligibility: intelligibilité
  reading_severity: sévérité en lecture
  reading_intelligibility: intelligibilité en lecture
  phonemic_alteration: altération phonémique
  accuracy: exactitude
  fluency: fluidité
  prosodic: prosodie
  stress: accentuation
  total: score global

# The library's messages, as patterns. One that is not here stays in English.
messages:
  - ["The model was trained on synthetic speech.*", "Le modèle a appris sur de la parole synthétique : ses résultats ne disent rien des personnes."]
  - ["No speech was heard.*", "Aucune parole n’a été entendue. Vérifiez que le micro est allumé et proche, puis recommencez."]
  - ["No speech stands out.*", "La parole ne ressort pas du bruit. Recommencez dans un lieu plus calme."]
  - ["What was said does not match.*", "Ce qui a été dit ne correspond pas au texte. Vérifiez le texte, puis relisez-le."]
  - ["Much of the text was not read.*", "Une grande partie du texte n’a pas été lue. Lisez-le en entier avant d’arrêter l’enregistrement."]
  - ["This is like the recordings.*", "Cet enregistrement ressemble à ceux jugés inexploitables. Relisez tout le texte."]
  - ["The sound is clipped.*", "Le son est saturé. Baissez le niveau d’enregistrement ou reculez, puis recommencez."]
  - ["The high frequencies are missing.*", "Les aigus manquent, comme au téléphone. Enregistrez à 16 kHz ou plus."]
  - ["The word '(.*)' was not heard.*", "Le mot « {0} » n’a pas été entendu. Relisez le texte sans omettre de mot."]
  - ['Words repeated, skipped or changed: (\d+); the limit is (\d+).*', "Mots répétés, omis ou changés : {0} ; la limite est de {1}. Relisez le texte tel qu’il est écrit."]
  - ["no neuron detects it", "aucun neurone ne le détecte"]
  - ['only (\d+) of its phones were read; it needs (\d+)', "sons lus : {0} ; il en faut {1}"]
  - ["its detectors do not respond.*", "ses détecteurs ne réagissent pas aux sons lus"]

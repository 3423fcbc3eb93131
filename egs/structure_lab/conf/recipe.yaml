seed: 0
native_language: english # Words come from the archive's readers who have this first language.
min_phones: 4            # Shorter words are left out.

word_events: 20        # Also the states of a word's HMM.
word_cepstra: 12
stream_widths: [2, 12] # A recogniser for each.
warps: [-0.3, -0.15, 0.0, 0.15, 0.3]

digits: zero one two three four five six seven eight nine
word_penalty: 70.0 # Chosen on the training strings.
hypotheses: 10
perceptron_epochs: 10

imitation_pairs: 6 # Each of a woman and a man, who imitate one another.
given_events: 5    # How many of a word's events the imitator gives in their own voice.

# The distribution that TACTIC+ is pretrained on.
#
# A preset mixes fields. A field is a kind of table, and lists only the settings in which it differs from `usual`.
# Each setting is drawn once for a table, and is a constant or one of these:
#   {chance: p}                         true or false
#   {uniform: [low, high]}, {integers: [low, high]}, {lognormal: [median, spread of the logarithm]}
#   {sometimes: [p, X]}                 X with the chance p, and otherwise 0
#   {one_of: [X, Y], weights: [2, 1]}   the weights are equal unless given; {one_of: {a: 2, b: 1}} is short for names
#   {kinds: {a: 2, b: 1}, mixed: p}     one kind for all nodes or, with the chance p, each node draws its own
#   {mixture: {a: 2, b: 1}}             each node draws its own kind, by shares that are Dirichlet with these weights
format_version: 1

presets:
  pretraining: {paper: 11, textbook: 3, tidy: 12, limits: 2, untidy: 15, crowded: 5, equilibrium: 3.5, amounts: 2.5,
                genes: 4.5, cells: 1.5, groups: 5, diagnoses: 4, apparatus: 8, people: 6.5, trial: 4, specimens: 2,
                few_rows: 1.5, serial: 5, monitored: 8, loads: 3.5, rivers: 2.5, scans: 3, delays: 4, dynamics: 4,
                kinetics: 2.5, flows: 1.5, sweeps: 1.2, panel: 2.5, unrelated_series: 2.5}
  broad: {paper: 25, textbook: 9, tidy: 66}
  untidy: {untidy: 48, equilibrium: 11, amounts: 6, genes: 10, serial: 15, scans: 6, panel: 4}
  domains: {groups: 18, diagnoses: 9, apparatus: 17, people: 17, trial: 4, cells: 4,
            monitored: 12, loads: 4, rivers: 4, dynamics: 5, kinetics: 3, flows: 3}

usual:
  rows: {lognormal: [420, 0.95]}
  graph:
    shape: {one_of: {empty: 3, random: 35, in_hubs: 10, out_hubs: 16, local: 9, confluent: 5, branching: 8, layers: 14}}
    edges_per_node: {lognormal: [1.3, 0.5]}
    feedback: 0  # the share of edges that are answered by their reverse
    unmeasured: {sometimes: [0.2, {uniform: [0.05, 0.35]}]}  # further nodes, as a share of the columns
  mechanisms:
    # scaled: every node has unit variance. linear: variances grow along the graph. amounts: positive quantities add
    # up. regulation: Hill's law. dynamic: the system is stepped through time. paper: the paper's own generators.
    law: scaled
    curves: &any_curve
      kinds: {linear: 44, monotone: 31, additive: 11, joint: 6, products: 5, index: 3}
      mixed: 0.4
    bend: {lognormal: [0.9, 0.4]}  # how far from straight the curves are
    strength: {lognormal: [1.16, 0.7]}  # of a node's signal, in units of its noise
    strength_spread: {uniform: [0.1, 0.8]}  # between nodes, of the logarithm
    weight_spread: {one_of: [0.25, 0.4, 0.9]}  # between a node's parents, of the logarithm
    weight: {one_of: [1.1, 0.5, 0.55, 0.5]}  # the median weight, where nodes are not scaled
    negative: {one_of: [0.5, 0.5, 0.2, 0]}  # the share of negative weights
    grows_with_parents: {chance: 0.4}
    varying: 0  # how much an effect varies from row to row
    derived: 0  # the share of nodes that are sums, products or ratios of their parents
    by_level: false  # whether each combination of categories has its own mean, slopes and spread
    designed: 0  # the share of roots that are settings, chosen by an experimenter
    in_steps: 1  # the share of those that take a few values
    swept: 0  # the share of those that are raised steadily from row to row instead
  noise:
    kinds: &any_noise
      kinds: {gaussian: 50, uniform: 8, laplace: 7, student: 8, gamma: 7, gumbel: 4, lognormal: 4, mixture: 7, beta: 5}
      mixed: 0.4
    mixed_skew: {chance: 0.2}  # otherwise all noise leans to the right
    spread: {one_of: [0, 0.4]}  # of the logarithm of its size between nodes, where nodes are not scaled
    size: 1  # where nodes are not scaled
    uneven: {sometimes: [0.3, {uniform: [0.2, 0.8]}]}  # how far the logarithm of its size follows the parents
    proportional: 0  # the share of nodes whose noise grows with a power of their signal
  columns:
    responses: {quantity: 1}
    categories_first: false  # whether only categories can cause a category
    as_recorded: 1  # the share of nodes whose effects follow the recorded value, and not the tendency behind it
    by_chances: 0  # the share of categories that follow a table of chances
    by_rule: 0  # the share of those that follow the worst, the best or the mean of their causes instead
    by_any_cause: 0  # the share of yes-or-no columns that follow a noisy-or
    rarity: {uniform: [0.02, 0.3]}  # of a yes without any cause
  hidden:
    factors: 0  # causes of most columns
    factor_strength: {lognormal: [0.86, 0.55]}
    traits: 0  # causes of one group of columns each
    local: 0  # causes of two to four columns, as a share of the nodes
    populations: 0
    population_gap: {lognormal: [1.35, 0.5]}
    neighbourly: 0  # the strength of noise that neighbours in the graph share
    shared_spread: 0  # how much the size of all noise varies from row to row
    plan: 0  # how strongly some of an experimenter's settings vary together
  time:
    serial: false  # the settings down to `missed` apply only if this is true
    memory: {lognormal: [3, 1.1]}  # the rows for which a disturbance lasts
    inertia: 0  # the rows for which a node keeps its own state, whatever moved it
    delayed: 0  # the share of edges with a delay
    lag: {one_of: [1, 1, 1.5, 2.5, 7]}  # their mean delay, in rows
    same_lag: {chance: 0.2}
    echoes: {sometimes: [0.3, {uniform: [0, 1]}]}  # the share of delayed edges that act at a second lag too
    smoothing: 0  # the rows over which an effect arrives
    steps_per_row: 1  # more than 1 samples more slowly than the causes act
    averaged: {chance: 0.3}  # whether a row is then the mean of its steps
    events: 0  # the share of nodes with shifts of level, bursts, cycles or drift of their own
    walks: 0  # the share of nodes whose noise is a random walk
    trend: {sometimes: [0.2, {lognormal: [1.2, 0.9]}]}  # its strength, in units of the noise
    season: {sometimes: [0.2, {lognormal: [1.2, 0.7]}]}
    missed: {sometimes: [0.1, {uniform: [0.03, 0.4]}]}  # the share of times without a row
    run: {sometimes: [0.1, {lognormal: [25, 0.9]}]}  # the rows of each subject; 0 is no subjects
    offsets: {sometimes: [0.7, {lognormal: [1.2, 0.7]}]}  # how much subjects differ
    start: 0  # how far from its rest a dynamic system starts each run
  experiments:
    kind: none  # or batches, targets, knockouts
    known_targets: {chance: 0.87}
  recording:  # Each fault has a severity from 0 to 1.
    share: {one_of: [0.3, 0.7, 1, 1]}  # of the columns that each fault affects
    slow_instrument: 0
    relative_error: 0
    error: {sometimes: [0.35, &any {uniform: [0.02, 1]}]}
    warp: {sometimes: [0.25, *any]}
    skew: {sometimes: [0.3, *any]}
    outliers: {sometimes: [0.1, *any]}
    floor: {sometimes: [0.12, *any]}  # a limit of detection
    ceiling: {sometimes: [0.04, *any]}
    rounding: {sometimes: [0.15, *any]}
    cut: {sometimes: [0.04, *any]}  # into a few grades
    drop_outs: 0  # sparse counts, as of single cells
    totals: 0  # running totals
    held: 0  # values that stand for several rows
    late: 0  # columns that are read at different times, or as means over different spans
    clumped: {sometimes: [0.1, *any]}  # independent rows that were collected in batches of similar ones
    selected: {chance: 0.05}  # whether a third of the rows is lost by their values
    gaps: {sometimes: [0.1, {uniform: [0.02, 0.35]}]}  # the share of missing cells
    gap_pattern: {one_of: {by_chance: 55, by_another_column: 25, by_own_value: 8, together: 12}}
  knowledge:  # All of it is true.
    given: {chance: 0.24}
    tiers: {one_of: [0, 2, 2, 3, 4, 100]}
    tiered: {one_of: [1, 1, {uniform: [0.3, 1]}]}  # the share of columns that have a tier
    exogenous: {one_of: [0, 0, 1, {uniform: [0, 1]}]}  # the share of the exogenous columns that is declared
    required: {sometimes: [0.25, {uniform: [0, 0.5]}]}  # the share of the true edges
    forbidden: {sometimes: [0.25, {uniform: [0, 0.5]}]}  # the share of the absent edges

fields:
  paper:  # RFF, Linear and Chebyshev, as `data=synthetic` draws them.
    rows: &fewer {lognormal: [280, 0.95]}
    mechanisms: {law: paper}
    knowledge: {given: {chance: 0.08}}

  few_rows:  # As few rows as a table has batches.
    rows: {lognormal: [20, 0.5]}
    mechanisms: {strength: {lognormal: [1.8, 0.8]}, designed: {sometimes: [0.3, 0.5]}}
    graph: {shape: {one_of: {empty: 25, random: 45, out_hubs: 15, settings: 15}}, edges_per_node: {lognormal: [0.7, 0.6]}}
    columns: {responses: {one_of: [{quantity: 1}, {quantity: 4, yes_no: 1}]}}
    time: {run: 0}
    recording: {gaps: 0}

  textbook:  # Linear models as in most published simulations.
    rows: *fewer
    graph: &tidy_graph
      shape: {one_of: {empty: 5, random: 47, in_hubs: 13, out_hubs: 22, local: 13}}
      edges_per_node: {lognormal: [1.3, 0.6]}
      unmeasured: 0
    mechanisms: {law: linear, negative: 0.5, weight_spread: 0.45}
    noise: {kinds: {<<: *any_noise, mixed: 0}, uneven: 0}
    hidden: &few_hidden {local: {sometimes: [0.2, {uniform: [0.05, 0.25]}]}}
    time: &no_subjects {run: 0}
    recording:
      <<: &exact {error: 0, warp: 0, skew: 0, outliers: 0, floor: 0, ceiling: 0, rounding: 0, cut: 0, selected: false,
                  gaps: {sometimes: [0.05, {uniform: [0.02, 0.35]}]}}
      clumped: 0

  tidy:  # Complete, independent rows from many kinds of model.
    rows: *fewer
    graph: *tidy_graph
    mechanisms:
      curves: {kinds: {linear: 34, monotone: 20, additive: 20, joint: 12, products: 9, index: 5}, mixed: 0.35}
      bend: {lognormal: [1, 0.35]}
      strength_spread: {uniform: [0.05, 0.6]}
      weight_spread: {uniform: [0.15, 0.5]}
      negative: {one_of: [0.5, 0.5, 0.2]}
    noise:
      kinds:
        kinds: {gaussian: 33, uniform: 11, laplace: 9, student: 11, gamma: 9, gumbel: 5, lognormal: 6, mixture: 9, beta: 7}
        mixed: 0.4
      mixed_skew: {chance: 0.35}
    columns:
      responses:
        one_of: [{quantity: 1}, {mixture: {quantity: 1.5, yes_no: 0.6, count: 0.35, grade: 0.25}}]
        weights: [3, 1]
    hidden: *few_hidden
    time: *no_subjects
    recording: {error: {sometimes: [0.2, *any]}, warp: {sometimes: [0.08, *any]}, skew: {sometimes: [0.16, *any]},
                outliers: {sometimes: [0.06, *any]}, floor: {sometimes: [0.07, *any]}, rounding: {sometimes: [0.1, *any]},
                cut: 0, clumped: 0, selected: false, gaps: {sometimes: [0.08, {uniform: [0.02, 0.35]}]}}

  limits:  # Close relations between columns of which some pile up at a limit of detection.
    rows: {lognormal: [700, 0.8]}
    graph: {<<: *tidy_graph, edges_per_node: {lognormal: [1.1, 0.4]}}
    mechanisms: {curves: {kinds: {linear: 3, monotone: 1}, mixed: 0.3}, strength: {lognormal: [1.5, 0.5]}}
    time: *no_subjects
    recording: {<<: *exact, share: {one_of: [0.25, 0.4, 0.7]}, floor: {sometimes: [0.85, {uniform: [0.5, 1]}]},
                ceiling: {sometimes: [0.25, {uniform: [0.5, 1]}]}, skew: {sometimes: [0.3, *any]}}

  crowded:  # The properties of products or materials: many links, and no hidden factor behind them.
    graph: {shape: {one_of: {random: 45, out_hubs: 20, in_hubs: 10, local: 10, layers: 15}}, edges_per_node: {lognormal: [2.4, 0.35]}}
    mechanisms:
      curves: {kinds: {linear: 35, monotone: 35, index: 10, powers: 12, products: 8}, mixed: 1}
      bend: {lognormal: [0.7, 0.4]}
      strength: {lognormal: [1.5, 0.55]}
      weight_spread: {one_of: [0.4, 0.8]}
      negative: {one_of: [0, 0.2, 0.4]}
    noise: {kinds: {<<: *any_noise, mixed: 0.8}, mixed_skew: {chance: 0.3}, proportional: {one_of: [0, 0.3, 0.7]}}
    columns: {responses: {mixture: {quantity: 4, amount: 0.8, short_scale: 0.5, grade: 0.3, yes_no: 0.3, bounded_score: 0.3}}}
    hidden: {local: {sometimes: [0.4, {uniform: [0.05, 0.25]}]}, populations: {sometimes: [0.15, {one_of: [2, 3]}]}}
    time: *no_subjects
    recording: {rounding: {sometimes: [0.6, {uniform: [0, 0.4]}]}, clumped: {sometimes: [0.45, *any]}, gaps: 0}

  untidy: &untidy  # Categories, hidden causes and experiments.
    mechanisms:
      varying: {sometimes: [0.15, {uniform: [0.1, 0.6]}]}
      derived: {sometimes: [0.15, {uniform: [0.1, 0.4]}]}
      designed: {sometimes: [0.15, {one_of: [0.4, 1]}]}
    columns:
      responses:
        one_of:
          - {quantity: 1}
          - {quantity: 66, yes_no: 10, grade: 8, count: 4, unordered: 8, flag: 4}
          - {quantity: 38, yes_no: 12, grade: 13, count: 5, unordered: 22, flag: 6, often_none: 4}
          - {quantity: 5, yes_no: 35, grade: 40, count: 5, unordered: 15}
          - {yes_no: 35, grade: 10, unordered: 55}
          - {yes_no: 1}
          - {quantity: 65, flag: 35}
        weights: [49, 13, 13, 5, 11, 6, 3]
      by_chances: {one_of: [0, 0.5, 1]}
      by_any_cause: {one_of: [0, 0.3, 1]}
    hidden: &any_hidden
      factors: {sometimes: [0.3, {one_of: [1, 1, 2, 3]}]}
      local: {sometimes: [0.27, {uniform: [0.05, 0.3]}]}
      populations: {sometimes: [0.14, {one_of: [2, 2, 3, 4, 8]}]}
      shared_spread: {sometimes: [0.18, {uniform: [0.2, 0.8]}]}
    time: {run: {sometimes: [0.04, {lognormal: [6, 0.8]}]}}
    experiments: {kind: {one_of: {none: 83, batches: 4, targets: 13}}}

  equilibrium:  # Linear systems that have settled, perhaps with feedback.
    graph: {feedback: &some_feedback {sometimes: [0.35, {uniform: [0.02, 0.35]}]}}
    mechanisms: {law: linear}
    noise: {uneven: 0}
    hidden: *any_hidden
    time: *no_subjects
    experiments: {kind: {one_of: {none: 57, batches: 9, targets: 34}}}
    recording: &gentle {error: {sometimes: [0.25, *any]}, warp: {sometimes: [0.15, *any]}, skew: {sometimes: [0.2, *any]}}

  amounts:  # Positive quantities that add up, as flows do.
    graph: {shape: {one_of: {confluent: 60, random: 12, local: 8, branching: 8, layers: 12}}}
    mechanisms: &adding {law: amounts, weight: {one_of: [0.55, 0.95]}, weight_spread: {one_of: [0.03, 0.4]}, negative: 0}
    noise: {kinds: {kinds: {gaussian: 1, gumbel: 1, gamma: 1}, mixed: 0}, size: {uniform: [0.15, 1]},
            spread: {uniform: [0.3, 1.2]}, uneven: 0}
    hidden: {<<: *any_hidden, neighbourly: {sometimes: [0.45, {lognormal: [1, 0.6]}]}}
    time: *no_subjects
    experiments: {kind: {one_of: {none: 83, batches: 4, targets: 13}}}
    recording: {<<: *exact, relative_error: {lognormal: [0.15, 0.9]}, share: 1, warp: {sometimes: [0.15, *any]}}

  genes:  # Regulated genes at their steady state.
    rows: {lognormal: [110, 0.95]}
    graph: &regulators
      shape: {one_of: {random: 25, in_hubs: 3, out_hubs: 40, local: 7, branching: 12, layers: 13}}
      edges_per_node: {lognormal: [1.5, 0.4]}
      feedback: {sometimes: [0.5, {uniform: [0.02, 0.3]}]}
    mechanisms: {law: regulation, negative: 0.33}
    noise: {kinds: {gaussian: 1}, size: {uniform: [0.08, 0.3]}, uneven: 0}
    time: *no_subjects
    experiments: {kind: {one_of: {none: 55, knockouts: 45}}, known_targets: true}
    recording: {<<: *exact, share: 1, relative_error: {uniform: [0.04, 0.4]}, error: {uniform: [0.01, 0.3]},
                skew: {sometimes: [0.1, *any]}}

  cells:  # Sparse counts with drop-outs, in cells of different sizes and types.
    rows: {lognormal: [900, 0.7]}
    graph: {<<: *regulators, feedback: 0}
    mechanisms: {curves: {kinds: {linear: 1, monotone: 3}, mixed: 0.5}, strength: {lognormal: [1.6, 0.5]}}
    hidden: {populations: {sometimes: [0.5, {one_of: [2, 3, 5, 9]}]}, factors: {sometimes: [0.3, 1]}}
    time: *no_subjects
    experiments: {kind: {one_of: {none: 7, targets: 3}}}
    recording: {<<: *exact, share: 1, drop_outs: *any, gaps: 0}

  groups:  # Categories that come first, and quantities whose model differs by level.
    rows: &more {lognormal: [650, 0.95]}
    mechanisms: {by_level: true}
    noise: {uneven: 0}
    columns:
      responses: {one_of: [{quantity: 9, yes_no: 1, unordered: 2}, {quantity: 3, yes_no: 1, unordered: 2},
                           {quantity: 1, yes_no: 1, unordered: 1.6, grade: 0.4}, {yes_no: 1, unordered: 1.6, grade: 0.4}]}
      categories_first: true
      by_chances: 1
      by_rule: {one_of: [0, 0.5, 0.9]}
    time: *no_subjects
    recording: *exact

  diagnoses:  # Yes-or-no findings in layers: faults, the states that they bring about, and symptoms.
    rows: *more
    graph: {shape: findings}
    mechanisms: {negative: 0}
    columns: {responses: {yes_no: 1}, by_any_cause: 1}
    time: *no_subjects
    recording: *exact

  apparatus:  # Chosen settings, and precise sensors that follow physical laws.
    rows: {lognormal: [800, 0.95]}
    graph: {shape: {one_of: {settings: 65, random: 15, layers: 10, out_hubs: 10}}}
    mechanisms:
      curves: {kinds: {linear: 27, monotone: 24, index: 9, powers: 20, gain: 20}, mixed: 1}
      bend: {lognormal: [0.75, 0.4]}
      strength: {lognormal: [9, 1]}
      strength_spread: 0.8
      weight_spread: {one_of: [0.4, 1.2, 1.8, 2.4]}
      negative: 0.33
      designed: {one_of: [1, 1, 0.5, 0]}
      in_steps: {one_of: [0, 0.4, 1]}
    noise: {uneven: 0, proportional: {one_of: [0, 0.5, 1]}}
    hidden: {traits: {sometimes: [0.35, {one_of: [1, 1, 2]}]}, factor_strength: {lognormal: [1.35, 0.6]},
             plan: {sometimes: [0.25, {lognormal: [1, 0.6]}]}}
    time: *no_subjects
    recording: {<<: *exact, ceiling: {sometimes: [0.3, *any]}, rounding: {sometimes: [0.5, {uniform: [0, 0.1]}]},
                skew: {sometimes: [0.15, *any]}, share: {one_of: [0.4, 0.4, 1]}, clumped: {sometimes: [0.15, *any]}}
    knowledge: {given: {chance: 0.45}, exogenous: {one_of: [0, 1, 1]}}

  people: &people  # Surveys and records: weak effects, short scales, and traits that nobody measured.
    rows: *more
    graph: {shape: {one_of: {empty: 8, settings: 27, random: 25, in_hubs: 8, out_hubs: 12, local: 6, layers: 14}}}
    mechanisms:
      curves: {kinds: {linear: 6, monotone: 3, products: 1}, mixed: 1}
      bend: 0.7
      strength: {lognormal: [0.62, 0.55]}
      strength_spread: 0.5
      weight_spread: {one_of: [0.6, 0.9]}
      negative: 0.33
      grows_with_parents: true
    noise: {kinds: {<<: *any_noise, mixed: 0.8}, uneven: {sometimes: [0.15, {uniform: [0.2, 0.6]}]}}
    columns:
      responses: {mixture: {yes_no: 0.9, short_scale: 0.7, often_none: 0.7, amount: 0.7, bounded_score: 0.6,
                            quantity: 0.7, flag: 0.2}}
      as_recorded: {one_of: [0.3, 1, 1]}
    hidden:
      traits: {one_of: [0, 0, 1, 2, 3]}
      factor_strength: {lognormal: [0.75, 0.4]}
      populations: {sometimes: [0.15, 2]}
    time: *no_subjects
    recording: {<<: *exact, rounding: {sometimes: [0.5, {uniform: [0, 0.3]}]}, gaps: {sometimes: [0.25, {uniform: [0.02, 0.35]}]}}
    knowledge: {given: {chance: 0.35}}

  trial:  # People's records with a randomised treatment, whose effects are weak.
    <<: *people
    rows: {lognormal: [400, 0.8]}
    graph: {shape: trial, unmeasured: 0}
    knowledge: {given: {chance: 0.85}, tiers: {one_of: [0, 3, 3, 3, 100]}, tiered: 1, exogenous: {one_of: [0, 1, 1, 1, 1]}}

  specimens:  # A few causes act on a size or a state that nobody measured, and many measurements follow it.
    rows: *more
    graph: {shape: through_one_state, unmeasured: 0.001}
    mechanisms: {curves: {kinds: {linear: 4, monotone: 5, powers: 1}, mixed: 1}, bend: {lognormal: [0.7, 0.4]},
                 strength: {lognormal: [2, 0.55]}, strength_spread: {uniform: [0.4, 0.9]}, negative: {one_of: [0, 0, 0.3]},
                 grows_with_parents: false}
    noise: {proportional: {one_of: [0, 0.5, 1]}}
    columns: {responses: {mixture: {quantity: 4, amount: 1, bounded_score: 0.5, count: 0.4, yes_no: 0.3, unordered: 0.3}}}
    time: *no_subjects
    recording: {<<: *exact, rounding: {sometimes: [0.6, {uniform: [0, 0.3]}]}, skew: {sometimes: [0.3, {uniform: [0, 0.4]}]},
                outliers: {sometimes: [0.15, {uniform: [0, 0.2]}]}, clumped: {sometimes: [0.4, *any]}}

  serial:  # Untidy tables whose rows follow each other, with most effects faster than the rows.
    <<: *untidy
    columns: {responses: {one_of: [{quantity: 1}, {mixture: {quantity: 3, yes_no: 0.4, grade: 0.3, count: 0.4, flag: 0.2,
                                                             unordered: 0.2}}], weights: [2, 1]}}
    time:
      serial: true
      inertia: {sometimes: [0.3, {lognormal: [1.5, 0.8]}]}
      delayed: {sometimes: [0.25, *any]}
      smoothing: {sometimes: [0.4, {lognormal: [0.6, 0.8]}]}
      walks: {sometimes: [0.08, *any]}
      steps_per_row: {one_of: [1, 1, 1, 3]}
    recording: {late: {sometimes: [0.15, *any]}}

  monitored:  # The readings of machines under a changing load.
    rows: *more
    mechanisms: {curves: {kinds: {linear: 55, monotone: 35, products: 10}, mixed: 0.2}, bend: 0.7, negative: {one_of: [0, 0.25]},
                 strength: {lognormal: [1.1, 0.75]}, grows_with_parents: true, varying: {sometimes: [0.2, {uniform: [0.1, 0.6]}]}}
    hidden: {factors: {one_of: [0, 0, 1, 1, 2]}, local: {sometimes: [0.2, 0.2]}, shared_spread: {sometimes: [0.2, {uniform: [0.2, 0.8]}]}}
    time:
      serial: true
      memory: {lognormal: [2, 1.1]}
      inertia: {sometimes: [0.3, {lognormal: [1.5, 0.9]}]}
      delayed: {sometimes: [0.6, *any]}
      lag: {one_of: [1, 1, 1.5, 2.5]}
      smoothing: {sometimes: [0.5, {lognormal: [0.8, 0.9]}]}
      steps_per_row: {one_of: [1, 1, 2, 4]}
      events: {sometimes: [0.7, *any]}
      run: 0
    recording: {totals: {sometimes: [0.12, *any]}, held: {sometimes: [0.22, *any]}, share: {one_of: [0.3, 0.5, 1]},
                late: {sometimes: [0.55, *any]}, floor: {sometimes: [0.2, *any]}, outliers: {sometimes: [0.2, *any]}, selected: false}

  loads:  # Times or costs that add up along the calls between services, under a shared load.
    graph: {shape: {one_of: {confluent: 50, layers: 25, in_hubs: 15, random: 10}}, edges_per_node: {lognormal: [1.15, 0.25]}}
    mechanisms: {<<: *adding, weight_spread: {one_of: [0.03, 0.4, 1]}, varying: {sometimes: [0.5, {uniform: [0.05, 0.3]}]}}
    noise: {kinds: {kinds: {gaussian: 2, gumbel: 1, gamma: 1, student: 1}, mixed: 0.5}, size: {uniform: [0.1, 0.9]},
            spread: {uniform: [0.5, 1.6]}, uneven: 0}
    hidden: {<<: *any_hidden, neighbourly: {sometimes: [0.3, {lognormal: [0.7, 0.6]}]}}
    time: {serial: true, memory: {lognormal: [1.2, 1.2]}, events: {sometimes: [0.5, *any]}, run: 0,
           smoothing: {sometimes: [0.2, {lognormal: [0.4, 0.7]}]}}
    experiments: {kind: {one_of: {none: 8, targets: 2}}}
    recording: {<<: *exact, relative_error: {lognormal: [0.08, 1.1]}, share: 1, late: {sometimes: [0.15, *any]}}

  rivers:  # Rain falls alike on neighbours, drains slowly, and takes time to flow on.
    rows: {lognormal: [900, 0.7]}
    graph: {shape: confluent}
    mechanisms: {law: amounts, weight: 1, weight_spread: 0.01, negative: 0}
    noise: {kinds: {rain: 1}, spread: 0.8, uneven: 0}
    hidden: {factors: 1, factor_strength: {lognormal: [2, 0.6]}, neighbourly: {lognormal: [2, 0.6]}}
    time: {serial: true, memory: {uniform: [0.3, 2]}, inertia: {lognormal: [2, 0.7]}, delayed: {uniform: [0.3, 1]},
           lag: {lognormal: [0.4, 0.8]}, smoothing: {lognormal: [0.2, 0.8]}, steps_per_row: 3, averaged: true, run: 0,
           trend: 0, season: {sometimes: [0.6, {lognormal: [0.7, 0.5]}]}}
    recording: {<<: *exact, relative_error: {lognormal: [0.1, 0.7]}, share: 1, warp: {sometimes: [0.2, *any]}}

  scans:  # Fast linear systems, often with feedback, seen through a slow instrument.
    rows: {lognormal: [450, 0.6]}
    graph: {feedback: {sometimes: [0.65, {uniform: [0.05, 0.5]}]}, edges_per_node: {lognormal: [1.1, 0.35]}}
    mechanisms: {law: linear, weight: {uniform: [0.3, 0.7]}, weight_spread: 0.25, negative: {one_of: [0, 0, 0.15, 0.5]}}
    noise: {kinds: {kinds: {bursts: 5, gaussian: 2, gamma: 1, laplace: 1}, mixed: 0}, mixed_skew: false, uneven: 0}
    hidden: {factors: {sometimes: [0.2, 1]}, local: {sometimes: [0.15, 0.2]}}
    time: {serial: true, memory: {lognormal: [1.5, 0.9]}, smoothing: {sometimes: [0.5, {lognormal: [0.4, 0.7]}]},
           trend: {sometimes: [0.1, 0.5]}, season: 0, missed: 0}
    recording: {<<: *exact, slow_instrument: {sometimes: [0.75, *any]}, error: *any, share: 1}

  delays:  # Effects that come only after a delay, often among columns without any memory.
    rows: &series_rows {lognormal: [550, 0.8]}
    graph: {edges_per_node: {lognormal: [1.6, 0.55]}}
    mechanisms: {curves: {kinds: {linear: 44, monotone: 25, additive: 15, joint: 6, products: 5, index: 5}, mixed: 0.4},
                 strength: {lognormal: [1, 0.7]}}
    columns: {responses: {one_of: [{quantity: 1}, {mixture: {quantity: 3, yes_no: 0.5, count: 0.4, unordered: 0.3}}], weights: [3, 1]}}
    hidden: &some_hidden {factors: {sometimes: [0.25, {one_of: [1, 1, 2]}]}, local: {sometimes: [0.2, 0.2]}}
    time: {serial: true, memory: {sometimes: [0.45, {lognormal: [1.5, 1]}]}, inertia: {sometimes: [0.35, {lognormal: [1.5, 0.9]}]},
           delayed: {one_of: [1, 1, *any]}, lag: {one_of: [1, 1.5, 2.5, 4, 9]}, same_lag: {chance: 0.35},
           smoothing: {sometimes: [0.2, {lognormal: [1, 0.8]}]}, walks: {sometimes: [0.07, *any]}}
    recording: *gentle

  dynamics:  # Systems with delayed feedback.
    rows: *series_rows
    graph: {feedback: {one_of: [{uniform: [0, 0.3]}, {uniform: [0.2, 0.9]}]}, edges_per_node: {lognormal: [1.6, 0.5]}}
    mechanisms: {law: dynamic, weight: {lognormal: [0.4, 0.45]}, weight_spread: {one_of: [0.25, 0.6, 1]},
                 bend: {one_of: [0.1, 0.1, 0.5, 1.2]}, curves: {kinds: {linear: 6, additive: 2, products: 2}, mixed: 0.5}}
    noise: {uneven: 0}
    hidden: *some_hidden
    time: {serial: true, memory: {sometimes: [0.2, {lognormal: [1, 0.7]}]}, inertia: {sometimes: [0.6, {lognormal: [1.5, 0.9]}]},
           delayed: 1, same_lag: {chance: 0.4}, steps_per_row: {one_of: [1, 1, 1, 2, 4]}}
    recording: *gentle

  kinetics:  # Many short runs, in each of which a perturbed system returns to rest.
    rows: {lognormal: [200, 0.8]}
    graph: {<<: *regulators, feedback: {sometimes: [0.5, {uniform: [0.02, 0.2]}]}, edges_per_node: {lognormal: [1.25, 0.3]}}
    mechanisms: {law: dynamic, weight: {lognormal: [0.9, 0.4]}, weight_spread: 0.4, bend: {uniform: [0.5, 2]},
                 curves: {monotone: 1}}
    noise: {kinds: {gaussian: 1}, size: {lognormal: [0.12, 1.1]}, uneven: 0}
    time: {serial: true, memory: 0, inertia: {lognormal: [3, 0.6]}, delayed: 1, lag: {one_of: [0.5, 1, 2]}, steps_per_row: 2,
           averaged: false, run: {integers: [8, 40]}, start: {lognormal: [1.3, 0.4]}, trend: 0, season: 0, missed: 0,
           offsets: {sometimes: [0.4, {lognormal: [0.5, 0.6]}]}}
    recording: {<<: *exact, error: {uniform: [0.1, 1]}, share: 1, floor: {sometimes: [0.2, {uniform: [0, 0.3]}]}}

  flows:  # Smooth, driven systems in which one quantity stirs others, and which may be chaotic.
    rows: {lognormal: [350, 0.6]}
    graph: {shape: {one_of: {local: 2, random: 1}}, edges_per_node: {uniform: [1.2, 2.4]}, feedback: {uniform: [0.3, 0.9]},
            unmeasured: {sometimes: [0.1, 0.15]}}
    mechanisms: {law: dynamic, weight: {lognormal: [3.2, 0.7]}, weight_spread: 0.25, negative: 0.5, curves: {stirring: 1}}
    noise: {kinds: {gaussian: 1}, size: {lognormal: [0.4, 1]}, uneven: 0}
    time: {serial: true, memory: 0, inertia: {lognormal: [14, 0.5]}, delayed: 1, lag: 0, steps_per_row: 4, averaged: false,
           run: 0, start: 1, trend: 0, season: 0, echoes: 0}
    recording: {<<: *exact, error: {sometimes: [0.7, {lognormal: [0.08, 0.9]}]}, share: 1}

  sweeps:  # An experimenter raises a load or a dose steadily, and readings follow it.
    rows: {lognormal: [300, 0.7]}
    graph: {shape: {one_of: {settings: 2, out_hubs: 2, layers: 1}}, unmeasured: 0}
    mechanisms: {curves: {kinds: {linear: 3, monotone: 2}, mixed: 0.5}, strength: {lognormal: [4, 0.8]},
                 weight_spread: {one_of: [0.4, 1.2]}, negative: {one_of: [0, 0.3]}, designed: 0.8, swept: 0.7}
    time: {serial: true, memory: {sometimes: [0.6, {lognormal: [2, 1]}]}, smoothing: {sometimes: [0.3, {lognormal: [1, 0.8]}]},
           events: {sometimes: [0.4, *any]}, trend: 0, season: 0, run: 0}
    recording: {<<: *exact, share: 0.7, rounding: {sometimes: [0.5, {uniform: [0, 0.2]}]}, outliers: {sometimes: [0.2, *any]},
                held: {sometimes: [0.3, *any]}, late: {sometimes: [0.3, *any]}}

  panel:  # A few visits of each of many subjects.
    <<: *people
    rows: {lognormal: [450, 0.8]}
    mechanisms: {curves: {kinds: {linear: 6, monotone: 3, products: 1}, mixed: 1}, strength: {lognormal: [0.8, 0.55]}}
    columns: {responses: {one_of: [{quantity: 1}, {mixture: {quantity: 2, yes_no: 0.6, short_scale: 0.5, amount: 0.5, count: 0.3}}]}}
    time: {serial: {chance: 0.7}, run: {lognormal: [7, 0.6]}, offsets: {lognormal: [1.3, 0.7]}, memory: {sometimes: [0.6, {lognormal: [1.5, 0.8]}]},
           inertia: {sometimes: [0.4, {lognormal: [1.2, 0.7]}]}, delayed: {sometimes: [0.7, *any]}, lag: 1, echoes: 0,
           trend: {sometimes: [0.4, {lognormal: [0.8, 0.7]}]}, season: 0, missed: {sometimes: [0.3, {uniform: [0.03, 0.3]}]}}

  unrelated_series:  # Walks, trends and seasons with few edges or none.
    rows: {lognormal: [330, 0.8]}
    graph: {shape: {one_of: {empty: 3, random: 2}}, edges_per_node: {uniform: [0.1, 0.7]}, unmeasured: 0}
    time: {serial: true, memory: {sometimes: [0.5, {lognormal: [4, 1.3]}]}, walks: {one_of: [0, 0, 1, *any]},
           delayed: {one_of: [0, 0.5, 1]}, trend: {sometimes: [0.45, {lognormal: [2.5, 1.1]}]},
           season: {sometimes: [0.45, {lognormal: [1.6, 0.7]}]}}
    recording: *gentle

graph [
  directed 1
  node [
    id 0
    label "region"
  ]
  node [
    id 1
    label "rain"
  ]
  node [
    id 2
    label "soil"
  ]
  node [
    id 3
    label "crop"
  ]
  node [
    id 4
    label "medal"
  ]
  node [
    id 5
    label "total"
  ]
  node [
    id 6
    label "copy"
  ]
  edge [
    source 0
    target 1
    probability 0.9890392667902389
    reverse_probability 0.0
    sign "categorical"
    strength 0.908237
    stability 1.0
    link_probability 0.9890392667902389
    direction "clear"
    confounded 0.061
    levels "mean: 1.141 at east, 4.242 at north, 2.004 at s&#252;d"
    link_stability 1.0
    basis "knowledge"
  ]
  edge [
    source 1
    target 2
    probability 0.9976465299821049
    reverse_probability 0.0
    sign "positive"
    strength 0.921293
    slope 0.989838
    stability 1.0
    link_probability 0.9976465299821049
    direction "clear"
    confounded 0.037
    link_stability 1.0
    basis "knowledge"
  ]
  edge [
    source 2
    target 5
    probability 0.75
    reverse_probability 0.25
    sign "positive"
    strength 0.494797
    slope 1.0
    stability 1.0
    link_probability 1.0
    direction "unsure"
    confounded 0.0
    link_stability 1.0
    basis "assumed"
  ]
  edge [
    source 2
    target 3
    probability 0.9904645562751997
    reverse_probability 0.008624479381431412
    sign "positive"
    strength 0.904135
    slope 0.968527
    stability 1.0
    link_probability 0.9990890356566311
    direction "clear"
    confounded 0.032
    link_stability 1.0
    basis "data"
  ]
  edge [
    source 3
    target 5
    probability 0.75
    reverse_probability 0.25
    sign "positive"
    strength 0.530036
    slope 1.0
    stability 1.0
    link_probability 1.0
    direction "unsure"
    confounded 0.0
    link_stability 1.0
    basis "assumed"
  ]
  edge [
    source 3
    target 4
    probability 0.9749993870366823
    reverse_probability 0.001820181791289409
    sign "positive"
    strength 0.667327
    stability 1.0
    link_probability 0.9768195688279717
    direction "clear"
    confounded 0.016
    levels "share of bronze: from 0% at 5.218 to 92% at -0.801"
    link_stability 1.0
    basis "data"
  ]
]

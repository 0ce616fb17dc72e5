graph [
  directed 1
  node [
    id 0
    label "rain"
  ]
  node [
    id 1
    label "soil"
  ]
  node [
    id 2
    label "crop"
  ]
  node [
    id 3
    label "sprayed"
  ]
  edge [
    source 0
    target 1
    probability 1.0
    reverse_probability 0.0
    sign "positive"
    strength 0.882085
    slope 0.896598
    stability 1.0
  ]
  edge [
    source 1
    target 2
    probability 0.9996246263319605
    reverse_probability 0.0
    sign "positive"
    strength 0.797951
    slope 1.07067
    stability 1.0
  ]
  edge [
    source 3
    target 2
    probability 0.9941015601404503
    reverse_probability 0.004000298982723877
    sign "positive"
    strength 0.702002
    slope 2.30521
    stability 1.0
  ]
]

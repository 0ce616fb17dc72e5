steps: ${oc.select:scale.train.deep_avici.steps,${scale.train.avici.steps}}
batch: ${oc.select:scale.train.deep_avici.batch,${scale.train.avici.batch}}
learning_rate: ${oc.select:scale.train.deep_avici.learning_rate,${scale.train.avici.learning_rate}}
muon: ${oc.select:scale.train.deep_avici.muon,false}

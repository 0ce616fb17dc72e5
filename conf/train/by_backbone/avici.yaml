steps: ${scale.train.avici.steps}
batch: ${scale.train.avici.batch}
learning_rate: ${scale.train.avici.learning_rate}

steps: ${scale.train.pair.steps}
batch: ${scale.train.pair.batch}
learning_rate: ${scale.train.pair.learning_rate}

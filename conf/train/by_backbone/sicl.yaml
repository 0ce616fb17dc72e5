steps: ${scale.train.sicl.steps}
batch: ${scale.train.sicl.batch}
learning_rate: ${scale.train.sicl.learning_rate}

# The overrides of each job in store/. Each also has `plugins=plugin wandb.mode=disabled`.
packed:
  first_path: method=pc data.d=4 data.n=60 mechanism=linear
  bare_name: method=pc_missing data=gaps data.source.d=4 data.source.n=60
  plugged_in: method=partial mechanism=saturating data.d=4 data.n=60
loose:
  own_weights: method.weights=weights data=mixed data.d=4 data.n=60
  with_details: >-
    method=tactic backbone=pair init=weights/prior.safetensors seed_method=random refine.chains=1
    generate.noise=standard refine.steps=30 refine.graphs=2 train.steps=0 data.d=4 data.n=60 details=true

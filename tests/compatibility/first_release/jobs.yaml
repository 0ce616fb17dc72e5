# The overrides of each job in store/, after `data.d=4 data.n=60`.
packed:
  spearman: method=spearman
  old_targets: method=strict_pc mechanism=weak
  avici: method=pretrained init=checkpoints/avici.safetensors
loose:
  sicl: method=pretrained backbone=sicl init=checkpoints/sicl.safetensors
  pair: method=pretrained backbone=pair init=checkpoints/pair.safetensors
  ges: method=ges mechanism=chebyshev graph=sf noise=laplace split=validation seed=3
plugged_in:
  method: method=correlation method.power=2 mechanism=sine
  alignment: >-
    method=tactic ad=absolute seed_method=random scale=smoke backbone=pair init=checkpoints/pair.safetensors
    refine.steps=30 refine.graphs=2 train.steps=0
failed:
  broken: method=correlation method.broken=true

# AVICI with the blocks of the scale's `deep_avici`. A scale without one gives plain AVICI.
defaults: [avici, _self_]

blocks: ${oc.select:scale.deep_avici.blocks,${scale.avici.blocks}}

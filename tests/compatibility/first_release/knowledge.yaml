tiers: [[rain], [soil, crop]]
required: [[rain, soil]]
forbidden: [[crop, soil]]

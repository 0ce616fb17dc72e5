# Every component of the paper's six test settings, in none of their combinations.
_target_: tactic.parts.Mixture
settings: [RFF_U_ER, RFF_U_SF, Linear_G_ER, Linear_G_SF, Chebyshev_U_ER, Chebyshev_U_SF]

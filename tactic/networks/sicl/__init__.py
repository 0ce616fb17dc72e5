"""SiCL: skeletons and v-structures from pairwise features."""

"""The id that each triangle of a die's mesh carries, which says what it is the surface of."""

# Manifold does not keep an id of 0.
BODY = 1  # the blank, with any rim and the bores of any drains
SUPPORT = 2  # the fins and their raft
HOLLOW = 3  # the wall of the cavity
FIRST_REGION = 4  # the die's regions count on from here, face by face

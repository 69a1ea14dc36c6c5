"""The mathematics: scaling, distances, the neighbor search and the LOF steps. Start at `fit.fit`."""

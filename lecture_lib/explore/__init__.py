"""Explorers: figures with controls. Each function makes an `Explorer`, and works with no arguments."""

from .balance import played_backwards, probability_flows
from .better_moves import leapfrog_path, move_by_move, move_race
from .coalescence import coupled_paths, going_back, monotone_sandwich, two_shortcuts
from .convergence import broken_metropolis, island_walkers, transition_density
from .curve_fit import curve_bound, curve_by_hand, curve_chain, curve_prediction
from .expectations import grid_cost, monte_carlo_average
from .explorer import Explorer
from .families import extinction_cobweb, growing_family, many_families
from .game import diagnosis_game
from .growth import growth_forecast
from .metropolis import metropolis_burn_in, metropolis_steps
from .offspring_rates import binomial_offspring, plug_in_extinction, tree_as_data
from .offspring_vectors import learning_a_matrix, offspring_models, offspring_simplex
from .own_data import outbreak_check, superspreading, three_posteriors
from .prediction import four_ways, predictive_mixture
from .prediction_chain import acceptance_factors, average_or_simulate
from .settling import two_rooms, walk_on_integers
from .spin_clusters import ising_clusters
from .spin_grids import ising_against_enumeration, ising_sandwich, ising_site, ising_wall
from .start import hidden_word
from .stationarity import flowing_distribution, hopping_token
from .trimming import trimming_flows
from .trust import error_bar_coverage, missed_mode, scattered_chains, step_size_tradeoff
from .updating import beta_updating, diagnostic_test

__all__ = [
    "Explorer",
    "acceptance_factors",
    "average_or_simulate",
    "beta_updating",
    "binomial_offspring",
    "broken_metropolis",
    "coupled_paths",
    "curve_bound",
    "curve_by_hand",
    "curve_chain",
    "curve_prediction",
    "diagnosis_game",
    "diagnostic_test",
    "error_bar_coverage",
    "extinction_cobweb",
    "flowing_distribution",
    "four_ways",
    "going_back",
    "grid_cost",
    "growing_family",
    "growth_forecast",
    "hidden_word",
    "hopping_token",
    "ising_against_enumeration",
    "ising_clusters",
    "ising_sandwich",
    "ising_site",
    "ising_wall",
    "island_walkers",
    "leapfrog_path",
    "learning_a_matrix",
    "many_families",
    "metropolis_burn_in",
    "metropolis_steps",
    "missed_mode",
    "monotone_sandwich",
    "monte_carlo_average",
    "move_by_move",
    "move_race",
    "offspring_models",
    "offspring_simplex",
    "outbreak_check",
    "played_backwards",
    "plug_in_extinction",
    "predictive_mixture",
    "probability_flows",
    "scattered_chains",
    "step_size_tradeoff",
    "superspreading",
    "three_posteriors",
    "transition_density",
    "tree_as_data",
    "trimming_flows",
    "two_rooms",
    "two_shortcuts",
    "walk_on_integers",
]

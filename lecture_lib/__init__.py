"""The mathematics, explorers and exercises behind the MCMC notebooks.

Modules are the namespaces: `from lecture_lib import markov, mcmc`.
"""

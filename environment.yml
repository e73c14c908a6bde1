# For conda, Binder and JupyterHub. tests/test_packaging.py keeps it in step with pyproject.toml.
name: mcmc-lecture
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - anywidget>=0.9.13
  - charset-normalizer>=3.4
  - contourpy>=1.2
  - ipywidgets>=8.1.5
  - jupyterlab>=4.3
  - matplotlib-base>=3.10.7
  - numpy>=2.0
  - pillow>=10.4
  - scipy>=1.14
  - tqdm>=4.66
  - voila>=0.5.8
  - python-zlib-ng>=0.5
  - hypothesis>=6.112
  - nbval>=0.11
  - pytest>=8.3
  - pytest-xdist>=3.6
  - pip
  - pip:
      - -e .

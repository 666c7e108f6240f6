PYTHON ?= python3
BIN := .venv/bin
# Without --use-pep517, an old pip that finds `wheel` runs setup.py itself, and puts `imitate` where colcon wants it.
PIP := $(BIN)/python -m pip install --quiet --use-pep517 --constraint constraints.txt

.PHONY: env benchmark-env demo lint test-programs test test-set-up

env: .venv/installed

# The second has all that the first has, so the tests need only one pass of pip.
# A conda environment that is already at .venv is kept, since it brings a PyBullet that needs no compiler.
.venv/installed: EXTRAS := ros,video
.venv/installed-dev: EXTRAS := ros,video,unitree,dev
.venv/installed .venv/installed-dev: setup.py constraints.txt
	@echo "Installing into .venv (a minute or two, once)"
	test -d .venv/conda-meta || $(PYTHON) -m venv .venv
	$(PIP) --editable '.[$(EXTRAS)]'
	touch .venv/COLCON_IGNORE .venv/installed $@

benchmark-env: env
	$(PIP) --editable '.[ros,video,benchmarks]'

demo: env
	@mkdir -p runs
	$(BIN)/imitate example runs/one_leg_stand.bvh --overwrite
	$(BIN)/imitate learn runs/one_leg_stand.bvh --robot op3 --specimen 1

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

test-programs: .venv/installed-dev
	test/fetch_programs.sh $(BIN)

# The tests of the nodes watch robots that keep real time, so no computing test runs beside them.
test: lint test-programs
	$(BIN)/pytest --numprocesses 2 --dist loadfile --ignore test/nodes
	$(BIN)/pytest --numprocesses 2 --dist loadfile test/nodes

test-set-up: .venv/installed-dev
	$(BIN)/pytest -m set_up test/test_setup.py

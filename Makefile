PYTHON = python3
VENV = .venv
BENCH_VENV = build/bench-venv
LOWEST_VENV = build/lowest-venv

# What users type reaches a recipe through the environment, so that spaces, quotes and $ stay text.
SETTINGS = SYSTEM MODEL GPU BASE_IMAGE BUILD_ARGS TASK DATASET TEAM INPUT COMMAND \
  DATA RECIPE SPLIT ENCODER OUTPUT VERIFY_DATA STYLE_DATA CORPORA
$(foreach name,$(SETTINGS),$(eval override export $(name) := $$(if $$(filter command,$$(origin $(name))),$$(value $(name)))))

# $(call flag,--name,SETTING) passes a setting on if it was given.
flag = $(if $($(2)),$(1)="$$$(2)")
need_system = $(if $(filter verify style,$(SYSTEM)),,$(error Say which system: make $@ SYSTEM=verify or SYSTEM=style))
image_flags = $(call flag,--model,MODEL) $(call flag,--gpu,GPU) $(call flag,--base-image,BASE_IMAGE) $(call flag,--build-args,BUILD_ARGS)
check_flags = $(image_flags) $(call flag,--input,INPUT) $(call flag,--command,COMMAND)

SHIPPED_MODELS = verify/best verify/fast verify/peng21 style/best style/fast style/bbcg style/inspector
ALL_MODELS = $(SHIPPED_MODELS) verify/open
MODEL_TARGETS = $(addprefix model/,$(ALL_MODELS))
unknown_models = $(filter-out $(ALL_MODELS),$(MODEL))
need_corpora = $(if $(CORPORA),,$(error Say where the corpora are: make models CORPORA=DIR))

BIN = $(VENV)/bin
INSTALLED = $(VENV)/.installed
COMPILE = $(BIN)/uv pip compile pyproject.toml --universal --python-version 3.11 --quiet --custom-compile-command "make lock"
# What only pan-app needs stays out of the images' locks.
WITHOUT_APP = $(addprefix --no-emit-package ,blinker flask itsdangerous pathvalidate werkzeug)

.PHONY: help install demo test test-install test-lowest lint images test-images test-thorough models reproduce submit-check submit bench wheel lock

help: ## list these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-13s %s\n", $$1, $$2 }' Makefile

install: $(INSTALLED) ## install the locked versions, Keras included, and this checkout into .venv

$(INSTALLED): pyproject.toml requirements-dev.lock
	@$(PYTHON) -c 'import sys; (3, 11) <= sys.version_info < (3, 15) or sys.exit("Python 3.11 to 3.14 is needed: make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --constraint requirements-dev.lock uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --requirement requirements-dev.lock --editable .
	touch $@

demo: $(INSTALLED) ## run the papers' models and ours on examples/, and score them
	@set -e; for model in peng21 best; do \
	  echo "== pan-verify --model $$model"; \
	  $(BIN)/pan-verify -i examples/verify -o out/demo/verify-$$model --model $$model; \
	  cat out/demo/verify-$$model/answers.jsonl; \
	  $(BIN)/pan-verify evaluate -i examples/verify -a out/demo/verify-$$model; \
	done
	@set -e; for model in bbcg best; do \
	  echo "== pan-style --model $$model"; \
	  $(BIN)/pan-style -i examples/style -o out/demo/style-$$model --model $$model; \
	  $(BIN)/pan-style evaluate -t examples/style -p out/demo/style-$$model; \
	done
	@echo "The answers are in out/demo/."

test: $(INSTALLED) ## run the tests that need no Docker  [ARGS=pytest options]
	$(BIN)/python -m pytest -m "not docker and not install and not thorough" $(ARGS)

test-install: $(INSTALLED) ## install from a wheel and the last commit's git URL: plain, beside transformers, at the lower bounds
	$(BIN)/python -m pytest -m install tests/packaging $(ARGS)

test-lowest: $(INSTALLED) ## run `make test` with every dependency at its lower bound  [ARGS=pytest options]
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(LOWEST_VENV)
	$(BIN)/uv pip compile pyproject.toml --quiet --resolution lowest-direct > $(LOWEST_VENV)/lowest.txt
	$(BIN)/uv pip install --quiet --python $(LOWEST_VENV) --constraint $(LOWEST_VENV)/lowest.txt --editable '.[dev,ray,tira]'
	$(LOWEST_VENV)/bin/python -m pytest -m "not docker and not install and not thorough" $(ARGS)

lint: $(INSTALLED) ## check with ruff, mypy and import-linter
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --platform win32 --no-site-packages --cache-dir .mypy_cache/windows common verify style app
	$(BIN)/lint-imports --no-cache --no-logo

images: ## build the images pan-verify and pan-style  [SYSTEM= MODEL=NAME|DIR GPU=1 BASE_IMAGE= BUILD_ARGS=]
	$(PYTHON) -m tools.images $(call flag,--system,SYSTEM) $(image_flags)

test-images: $(INSTALLED) ## run the built images offline, as root and as another user
	$(BIN)/python -m pytest -m "docker and not thorough" tests/packaging $(ARGS)

test-thorough: $(INSTALLED) ## after `make images`: a lost Ray worker, two replicas, a reproduced style model in an image
	$(BIN)/python -m pytest -m thorough $(ARGS)

models: $(if $(unknown_models),,$(addprefix model/,$(or $(MODEL),$(SHIPPED_MODELS)))) ## rebuild the shipped models; -j2 trains two at once  CORPORA= [MODEL=verify/best OUTPUT=]
	@$(if $(unknown_models),$(error MODEL takes one or more of $(ALL_MODELS)),:)

# The script tells by hashes whether a model is up to date.
.PHONY: $(MODEL_TARGETS)
ifneq ($(filter verify/fast,$(or $(MODEL),$(SHIPPED_MODELS))),)
model/style/inspector: model/verify/fast # whose embedding it shares
endif
$(MODEL_TARGETS): model/%: $(INSTALLED)
	@$(need_corpora) $(BIN)/python -m tools.models $* $(call flag,--corpora,CORPORA) $(call flag,--output,OUTPUT) $(ARGS)

reproduce: $(INSTALLED) ## train, predict and evaluate on PAN's corpus  SYSTEM=verify|style DATA= [RECIPE= SPLIT= ENCODER= OUTPUT=]
	@$(need_system) $(BIN)/python -m pan_$(SYSTEM).reproduce \
	  $(call flag,--data,DATA) $(call flag,--recipe,RECIPE) $(call flag,--split,SPLIT) \
	  $(call flag,--encoder,ENCODER) $(call flag,--output,OUTPUT)

submit-check: $(INSTALLED) ## check locally all that TIRA would reject  SYSTEM=verify|style [INPUT= COMMAND= and as for images]
	@$(need_system) $(BIN)/python -m tools.submit $(SYSTEM) --check-only $(check_flags)

submit: $(INSTALLED) ## check, then upload with tira-cli  SYSTEM=verify|style TASK= [DATASET= TEAM= and as for submit-check]
	@$(need_system) $(BIN)/python -m tools.submit $(SYSTEM) $(check_flags) \
	  $(call flag,--task,TASK) $(call flag,--dataset,DATASET) $(call flag,--team,TEAM)

# CORPORA alone needs no PyTorch.
bench: $(INSTALLED) $(if $(VERIFY_DATA)$(STYLE_DATA),$(BENCH_VENV)/.installed) ## measure speed, memory and agreement  CORPORA= VERIFY_DATA= STYLE_DATA= [ARGS=--help]
	@$(BIN)/python -m benchmarks --torch-python $(BENCH_VENV)/bin/python $(call flag,--corpora,CORPORA) \
	  $(call flag,--verify-data,VERIFY_DATA) $(call flag,--style-data,STYLE_DATA) $(ARGS)

$(BENCH_VENV)/.installed: | $(INSTALLED)
	$(BIN)/uv venv --quiet --allow-existing --python $(BIN)/python $(BENCH_VENV)
	$(BIN)/uv pip install --quiet --python $(BENCH_VENV)/bin/python --group bench
	touch $@

wheel: $(INSTALLED) ## build the wheel, models included, into dist/
	$(BIN)/uv build --quiet --wheel

lock: ## write the lock files again after a change to pyproject.toml  [ARGS=--upgrade]
	@test -x $(BIN)/uv || { echo "Run make install first." >&2; exit 2; }
	$(COMPILE) --extra dev --extra ray --extra tira --output-file requirements-dev.lock $(ARGS)
	$(COMPILE) --extra keras --constraint requirements-dev.lock --no-annotate $(WITHOUT_APP) --output-file requirements.lock
	$(COMPILE) --extra gpu --constraint requirements-dev.lock --no-annotate $(WITHOUT_APP) --output-file requirements-gpu.lock

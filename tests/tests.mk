UNIT_SOURCES := $(wildcard tests/unit/test_*.c)
UNIT_SUPPORT := $(patsubst %.c,$(BUILD)/%.o,$(filter-out $(UNIT_SOURCES),$(wildcard tests/unit/*.c)))
UNIT_TESTS := $(UNIT_SOURCES:%.c=$(BUILD)/%)
# The yardstick is a fixed baseline, kept exactly as it was measured.
LINTED_C := $(filter-out %/yardstick.c,$(shell find src tests bench -name '*.[ch]'))

.PHONY: test test-programs lint format

test: ## install what is missing, build, and run the tests (ONLY=word picks test files by name)
	@scripts/setup.sh build bench test
	@$(MAKE) test-programs
	@python3 tests/run.py $(BUILD) $(ONLY)

test-programs: all $(UNIT_TESTS)

$(BUILD)/tests/unit/test_%: $(BUILD)/tests/unit/test_%.o $(UNIT_SUPPORT) $(ENGINE)
	@$(CC) $(COMPILE) $(LDFLAGS) $^ -lcmocka $(LIBRARIES) -o $@

lint: $(addprefix tidy/,$(filter %.c,$(LINTED_C))) ## run the linters and the type checker
	clang-format --dry-run --Werror $(LINTED_C)
	flake8 scripts tests
	mypy --cache-dir $(BUILD)/mypy scripts
	shellcheck $(shell find scripts -name '*.sh' -o -name '*.bash') .ci/run

tidy/%.c: FORCE
	@clang-tidy --quiet $*.c -- $(PREPROCESS) -std=c17 -fopenmp $(call isa_flags,$*.c) 2>/dev/null

format: ## format the C sources
	@clang-format -i $(LINTED_C)

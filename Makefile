# docs/contributing.md explains the targets and the naming rules that decide how a file is built.
VERSION := 0.1.0
PREFIX ?= /usr/local
# Unlike bash, zsh and sh leave the tilde of PREFIX=~/.local to us.
override PREFIX := $(patsubst ~/%,$(HOME)/%,$(PREFIX))
BUILD ?= build
CFLAGS ?= -O2 -g
JOBS ?= $(shell nproc)
VENV ?= build/venv
TESTS ?= tests/unit tests/e2e

PACKAGES := glib-2.0 yaml-0.1 jansson libxml-2.0 libpq mysqlclient odbc odbcinst libcurl openssl krb5 krb5-gssapi \
	libzstd libdeflate liblz4 snappy libxxhash libprotobuf-c libedit
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wvla -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes \
	-Wno-missing-field-initializers $(if $(WERROR),-Werror)
PACKAGE_FLAGS := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES) 2>/dev/null))
SOURCE_FLAGS := -std=gnu11 -D_GNU_SOURCE -DMR3CTL_VERSION='"$(VERSION)"' -I. -Ilib -isystem $(BUILD)/generated \
	-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_72 -DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_72 $(PACKAGE_FLAGS)
SANITIZE_FLAGS := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all -fno-omit-frame-pointer)
# Contraction is off because generated data must not depend on whether the CPU fuses multiply and add.
COMPILE = $(CC) $(SOURCE_FLAGS) $(CPPFLAGS) $(WARNINGS) $(CFLAGS) $(SANITIZE_FLAGS) -ffp-contract=off -pthread \
	-fPIC -fno-semantic-interposition -MMD -MP
LINK = $(CC) $(CFLAGS) $(SANITIZE_FLAGS) $(LDFLAGS) -pthread -Wl,--as-needed
LIBRARIES := $(shell pkg-config --libs $(PACKAGES) 2>/dev/null) -lzookeeper_mt -lm

files = $(if $(wildcard $1),$(sort $(shell find $(wildcard $1) -type f $2)))
SOURCES := $(call files,cmd lib tpcds,-name '*.c')
KERNELS := $(filter %.kernel.c,$(SOURCES))
PROTOS := $(call files,lib,-name '*.proto')
DATA := $(call files,queries sql conf) $(call files,lib tpcds,-path '*/data/*')
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(call files,$(filter tests/unit%,$(TESTS)),-name 'test_*.c'))
PYTHON_TESTS := $(filter-out tests/unit%,$(TESTS))
TEST_SUPPORT := $(call files,tests/unit,-name '*.c' ! -name 'test_*')
ALL_C := $(call files,cmd lib tpcds tests bench,-name '*.[ch]')

VARIANTS := portable $(if $(filter x86_64-%,$(shell $(CC) -dumpmachine)),avx2 avx512)
KERNEL_FLAGS := $(if $(SANITIZE)$(filter --coverage,$(CFLAGS)),,-O3)
FLAGS_avx2 := -mavx2 -mbmi -mbmi2 -mlzcnt -mpopcnt
FLAGS_avx512 := $(FLAGS_avx2) -mavx512f -mavx512bw -mavx512cd -mavx512dq -mavx512vl -mprefer-vector-width=512

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$1)
GENERATED := $(patsubst lib/%.proto,$(BUILD)/generated/%.pb-c.c,$(PROTOS))
LIBRARY_OBJECTS := $(call objects,$(filter-out cmd/% lib/odbc/driver/% $(KERNELS),$(SOURCES))) \
	$(foreach v,$(VARIANTS),$(patsubst %.c,$(BUILD)/obj/%.$v.o,$(KERNELS))) \
	$(GENERATED:.c=.o) $(BUILD)/generated/embedded.o
COMMAND_OBJECTS := $(call objects,$(filter-out cmd/main.c,$(filter cmd/%,$(SOURCES))))
DRIVER_OBJECTS := $(call objects,$(filter lib/odbc/driver/%,$(SOURCES)))

.PHONY: all demo demo-engines test test-unit test-sanitized test-fuzz fuzz test-e2e check-sanitizers check-threads coverage \
	lint lint-all format bench install uninstall deb image portable dist clean FORCE
.DELETE_ON_ERROR:
.SECONDARY:
quietly = $(if $(V),,@echo '  $1 $(patsubst $(BUILD)/%,%,$@)';) mkdir -p $(@D) &&

# ---- Building

all: $(BUILD)/mr3ctl $(BUILD)/libmr3odbc.so

$(BUILD)/mr3ctl: $(call objects,cmd/main.c)
$(BUILD)/parse_only: $(call objects,tests/support/harness/parse_only.c)
$(BUILD)/mr3ctl $(BUILD)/parse_only: $(COMMAND_OBJECTS) $(BUILD)/libmr3.a
	$(call quietly,LINK) $(LINK) -o $@ $(filter %.o,$^) $(BUILD)/libmr3.a $(LIBRARIES)

# GLib keeps pointers to our error domain's name, so the driver must stay mapped.
$(BUILD)/libmr3odbc.so: $(DRIVER_OBJECTS) $(BUILD)/libmr3.a lib/odbc/driver/exports.map
	$(call quietly,LINK) $(LINK) -shared -o $@ $(filter-out %.map,$^) -Wl,--version-script=lib/odbc/driver/exports.map \
		-Wl,-z,nodelete -Wl,-Bsymbolic $(filter-out -lodbc,$(LIBRARIES))

$(BUILD)/libmr3.a: $(LIBRARY_OBJECTS)
$(BUILD)/libmr3.a $(BUILD)/libfuzzed.a:
	$(call quietly,AR) rm -f $@ && $(AR) rcsT $@ $^

$(BUILD)/obj/%.o: %.c | $(BUILD)/libraries-found $(GENERATED)
	$(call quietly,CC) $(COMPILE) -c -o $@ $<

define kernel_rule
$(BUILD)/obj/%.$1.o: %.c | $(BUILD)/libraries-found $(GENERATED)
	$$(call quietly,CC) $$(COMPILE) $(KERNEL_FLAGS) $(FLAGS_$1) -DKERNEL_VARIANT=$1 -c -o $$@ $$<
endef
$(foreach v,$(VARIANTS),$(eval $(call kernel_rule,$v)))

$(BUILD)/generated/%.pb-c.c: lib/%.proto | $(BUILD)/libraries-found
	$(call quietly,PROTOC) protoc-c -Ilib --c_out=$(BUILD)/generated $<

$(BUILD)/generated/%.o: $(BUILD)/generated/%.c | $(BUILD)/libraries-found
	$(call quietly,CC) $(COMPILE) -w -c -o $@ $<

# The table of built-in files is rewritten only when their names change; the assembler reads their bytes.
$(BUILD)/generated/embedded.c: FORCE
	@mkdir -p $(@D) && scripts/embed $(DATA) >$@.new && { cmp -s $@.new $@ && rm $@.new || mv $@.new $@; }
$(BUILD)/generated/embedded.o: $(DATA)

$(BUILD)/libraries-found:
	@pkg-config --exists --print-errors $(PACKAGES) || \
		{ echo 'Libraries are missing. On Debian or Ubuntu, run: .ci/install build' >&2; exit 1; }
	@mkdir -p $(@D) && touch $@

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)

clean:
	rm -rf $(BUILD)

# ---- Installing and packaging

# Each is a file to install, a colon, and its place under PREFIX.
INSTALLED := $(BUILD)/mr3ctl:bin/mr3ctl $(BUILD)/libmr3odbc.so:lib/libmr3odbc.so \
	$(BUILD)/mr3ctl.1:share/man/man1/mr3ctl.1 $(BUILD)/mr3ctl.bash:share/bash-completion/completions/mr3ctl \
	$(BUILD)/mr3ctl.zsh:share/zsh/site-functions/_mr3ctl \
	$(foreach file,README.md CHANGELOG.md LICENSE NOTICE $(call files,docs conf),$(file):share/doc/mr3ctl/$(file))

$(BUILD)/mr3ctl.1: $(BUILD)/mr3ctl
	$< manual >$@

$(BUILD)/mr3ctl.bash $(BUILD)/mr3ctl.zsh: $(BUILD)/mr3ctl.%: $(BUILD)/mr3ctl
	$< completion $* >$@

install: docs conf $(foreach pair,$(INSTALLED),$(firstword $(subst :, ,$(pair))))
	@set -e; for pair in $(INSTALLED); do install -D -m 644 "$${pair%:*}" "$(DESTDIR)$(PREFIX)/$${pair#*:}"; done
	@chmod 755 "$(DESTDIR)$(PREFIX)/bin/mr3ctl" && echo "Installed $(DESTDIR)$(PREFIX)/bin/mr3ctl"

uninstall:
	@for pair in $(INSTALLED); do rm -f "$(DESTDIR)$(PREFIX)/$${pair#*:}"; done
	@cd "$(DESTDIR)$(PREFIX)" && if [ -d share/doc/mr3ctl ]; then find share/doc/mr3ctl -type d -empty -delete; fi

deb:
	@.ci/install build
	@rm -rf $(BUILD)/deb
	@$(MAKE) --no-print-directory -j$(JOBS) install DESTDIR=$(BUILD)/deb/debian/mr3ctl PREFIX=/usr
	@scripts/deb $(BUILD)/deb $(VERSION)

portable:
	@.ci/install build portable
	@MAKEFLAGS=-j$(JOBS) scripts/portable $(BUILD)/portable $(VERSION)

IMAGE ?= mr3ctl:$(VERSION)
CONTAINER_TOOL ?= docker
image:
	$(CONTAINER_TOOL) build --file Containerfile --tag $(IMAGE) .

dist:
	@mkdir -p $(BUILD)
	git archive --prefix=mr3ctl-$(VERSION)/ -o $(BUILD)/mr3ctl-$(VERSION).tar.gz HEAD

# ---- Trying and testing

demo demo-engines:
	@.ci/install build sandbox
	@$(MAKE) --no-print-directory -j$(JOBS) all
	@scripts/$@ $(BUILD)/mr3ctl

ADDRESS := address,undefined
PYTEST = MR3CTL_BUILD=$(abspath $(BUILD)) $(VENV)/bin/pytest -q
# Installs the system packages of the groups in $1, builds, and fills the Python environment.
prepare = .ci/install build sandbox test $1 && $(MAKE) --no-print-directory -j$(JOBS) all $(VENV)/ready

test:
	@$(call prepare)
	@$(MAKE) --no-print-directory -j$(JOBS) test-unit test-sanitized test-fuzz
	@$(MAKE) --no-print-directory test-e2e

$(BUILD)/tests/unit/%: $(BUILD)/obj/tests/unit/%.o $(call objects,$(TEST_SUPPORT)) $(BUILD)/libmr3.a
	$(call quietly,LINK) $(LINK) -o $@ $^ $(LIBRARIES) -lcmocka

test-unit: $(filter tests/unit%,$(TESTS)) $(UNIT_TESTS)
	@status=0; for test in $(UNIT_TESTS); do G_SLICE=always-malloc $$test || status=1; done; exit $$status

test-sanitized:
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/asan SANITIZE=$(ADDRESS) CFLAGS='-O1 -g1' test-unit

# Runs each tests/fuzz/fuzz_NAME.c under libFuzzer: for a minute, keeping what it learns, or briefly from one seed.
FUZZERS := $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))
FUZZ_SECONDS ?= 60
fuzz: FUZZ_FLAGS = -max_total_time=$(FUZZ_SECONDS) CORPUS
test-fuzz: FUZZ_FLAGS = -seed=1 -runs=20000
fuzz test-fuzz:
	@$(MAKE) --no-print-directory CC=clang WARNINGS=-w BUILD=$(BUILD)/fuzz SANITIZE=$(ADDRESS),fuzzer-no-link \
		CFLAGS='-O1 -g1' FUZZ_FLAGS='$(FUZZ_FLAGS)' $(FUZZERS:%=fuzz-run-%)

$(BUILD)/libfuzzed.a: $(call objects,$(TEST_SUPPORT)) $(COMMAND_OBJECTS) $(DRIVER_OBJECTS) $(LIBRARY_OBJECTS)

$(BUILD)/fuzz_%: $(call objects,tests/fuzz/fuzz_%.c) $(BUILD)/libfuzzed.a
	$(call quietly,LINK) $(LINK) -fsanitize=fuzzer -o $@ $^ $(LIBRARIES) -lcmocka

fuzz-run-%: $(BUILD)/fuzz_%
	@mkdir -p $<.corpus && G_SLICE=always-malloc $< -dict=tests/fuzz/$*.dict -artifact_prefix=$<- -timeout=20 \
		$(subst CORPUS,$<.corpus,$(FUZZ_FLAGS)) 2>$<.log || { tail -n 60 $<.log; exit 1; }
	@echo "fuzz_$*: $$(tail -n 1 $<.log)"

test-e2e: all $(VENV)/ready
	$(if $(PYTHON_TESTS),$(if $(SANITIZE),scripts/sanitized $(SANITIZE) $(BUILD)/reports env) $(PYTEST) $(PYTHON_TESTS))

$(BUILD)/full_disk.so $(BUILD)/disk_calls.so $(BUILD)/sudden_death.so: $(BUILD)/%.so: tests/support/mocks/%.c
	$(call quietly,CC) $(CC) -D_GNU_SOURCE $(WARNINGS) -O2 -fPIC -shared -o $@ $<

# Builds in the folder $1 with the settings $2, then runs TESTS there, going on after a failure.
instrumented = $(MAKE) --no-print-directory BUILD=$(BUILD)/$1 $2 -j$(JOBS) all $(VENV)/ready \
	$(UNIT_TESTS:$(BUILD)/%=$(BUILD)/$1/%) && $(MAKE) --no-print-directory BUILD=$(BUILD)/$1 $2 -j1 -k test-unit test-e2e

check-sanitizers:
	@.ci/install build sandbox test
	@+$(call instrumented,asan,SANITIZE=$(ADDRESS) CFLAGS='-O1 -g1')

check-threads:
	@.ci/install build sandbox test
	@+$(call instrumented,tsan,SANITIZE=thread CFLAGS='-O1 -g1')

COVERED ?= lib tpcds
coverage:
	@.ci/install build sandbox test
	@mkdir -p $(BUILD)/coverage $(if $(KEEP),,&& find $(BUILD)/coverage -name '*.gcda' -delete)
	@+$(call instrumented,coverage,CFLAGS='-O1 --coverage'); status=$$?; \
		$(VENV)/bin/python scripts/coverage.py $(BUILD)/coverage $(COVERED) && exit $$status

# A long check: tests/long/test_NAME.py and the folder tests/long/NAME, if there is one, with the packages of group NAME.
check-%: tests/long/test_%.py
	@$(call prepare,$*)
	$(PYTEST) $< $(wildcard tests/long/$*/)

bench: $(patsubst bench/bench_%.py,bench-%,$(wildcard bench/bench_*.py))

bench-%: bench/bench_%.py
	@$(call prepare,bench)
	MR3CTL_BUILD=$(abspath $(BUILD)) PYTHONPATH=tests $(VENV)/bin/python $<

$(VENV)/ready: tests/requirements.txt
	python3 -m venv $(VENV)
	$(VENV)/bin/pip install --quiet -r $<
	@touch $@

# ---- Linting

lint:
	@.ci/install build test lint
	@$(MAKE) --no-print-directory -j$(JOBS) WERROR=1 lint-all

lint-all: $(VENV)/ready $(patsubst %,$(BUILD)/lint/%.ok,$(filter %.c,$(ALL_C)))
	@clang-format --dry-run --Werror $(ALL_C)
	scripts/check-layers
	shellcheck $(shell grep -rlIE --exclude='*.py' '^#!.*\b(ba)?sh$$' .ci scripts tests bench lib tpcds conf)
	$(VENV)/bin/ruff check --quiet .
	$(VENV)/bin/ruff format --quiet --diff .
	$(VENV)/bin/mypy bench scripts/coverage.py

$(BUILD)/lint/%.ok: % .clang-tidy | $(GENERATED)
	$(call quietly,LINT) $(CC) $(SOURCE_FLAGS) $(WARNINGS) -fsyntax-only -MMD -MP -MT $@ -MF $@.d $<
	@clang-tidy --quiet $< -- $(SOURCE_FLAGS) -fno-caret-diagnostics && touch $@

-include $(shell find $(BUILD)/lint -name '*.d' 2>/dev/null)

format: $(VENV)/ready
	@clang-format -i $(ALL_C)
	$(VENV)/bin/ruff check --quiet --fix-only .
	$(VENV)/bin/ruff format --quiet .

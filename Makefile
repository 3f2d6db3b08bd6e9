# Builds the C module for each Lua that is installed, and build/bin/vitrine. `make help` lists the targets.

.PHONY: all help deps demo test sanitize lint format storefront soak opensearch bench torture damage fuzz install install-rock dist clean libraries module
.DELETE_ON_ERROR:

ifneq ($(filter deps,$(MAKECMDGOALS)),)

# What is installed is only known after `deps`, so a new make takes the other goals.
OTHER_GOALS := $(filter-out deps,$(MAKECMDGOALS))
deps: ## install the Debian packages that are missing
	@.scripts/install-packages
	$(if $(OTHER_GOALS),@$(MAKE) --no-print-directory -j$$(nproc) $(OTHER_GOALS))
$(OTHER_GOALS): deps
	@:

else

PREFIX ?= /usr/local
CFLAGS ?= -O2 -g
BUILD ?= build

# Each name is both an interpreter and its pkg-config package. The first runs the command line.
LUAS ?= $(shell for lua in lua5.4 luajit; do pkg-config --exists $$lua && echo $$lua; done 2>/dev/null)
LUAS := $(LUAS)
version_lua5.4 = 5.4
version_luajit = 5.1

LIBRARIES = lmdb libxxhash yajl icu-uc icu-i18n libxml-2.0
BASELINE := $(if $(findstring x86_64,$(shell $(CC) -dumpmachine 2>/dev/null)),-march=x86-64-v2)
PROJECT_FLAGS := -std=c11 -D_GNU_SOURCE -Icsrc -Wall -Wextra $(shell pkg-config --cflags $(LIBRARIES) libcurl 2>/dev/null)
# Assertions stand in inner loops too, so only the sanitizers and the fuzzers check them.
ASSERTIONS = $(if $(findstring -fsanitize,$(CFLAGS)),,-DNDEBUG)
COMPILE = $(CC) $(PROJECT_FLAGS) $(ASSERTIONS) -fPIC -fvisibility=hidden -MMD -MP $(BASELINE) $(CPPFLAGS) $(CFLAGS)
LINKED = $(shell pkg-config --libs $(LIBRARIES)) -lroaring -lcsv -lstemmer -lm -pthread

C_FILES := $(sort $(shell find csrc spec -name '*.[ch]'))
BINDING := $(wildcard csrc/binding/*.c)
ENGINE := $(filter-out csrc/binding/% csrc/http/%,$(filter csrc/%.c,$(C_FILES)))
# The stamp is installed first, so that a worker which loads any other new file finds it.
STAMP = lua/vitrine/build_id.lua
LUA_FILES := $(STAMP) $(filter-out $(STAMP),$(sort $(shell find lua -type f -not -name '.*')))

paths = LUA_PATH='$(CURDIR)/lua/?.lua;$(CURDIR)/lua/?/init.lua;./?.lua;;' LUA_CPATH='$(abspath $(BUILD))/$(1)/?.so;;'

all: module $(BUILD)/bin/vitrine ## the module and the command line
module: $(LUAS:%=$(BUILD)/%/vitrine/core.so) $(LUAS:%=$(BUILD)/%/vitrine/curl.so)

help:
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' Makefile | expand -t 15

libraries:
	@CC='$(CC)' LUA_FLAGS='$(LUA_FLAGS)' .scripts/check-libraries

# Holds the flags of the last build, so that other flags rebuild.
$(BUILD)/flags: libraries
	@mkdir -p $(@D)
	@flags='$(COMPILE) $(LUA_FLAGS) $(LDFLAGS)'; echo "$$flags" | cmp -s - $@ || echo "$$flags" > $@

# The module and the Lua get the same id, which lua/vitrine/build.lua compares.
update = echo "$(1)" | cmp -s - $(2) || { echo "$(1)" > $(2).$$$$ && mv $(2).$$$$ $(2); }
$(BUILD)/build_id.c: libraries
	@mkdir -p $(@D)
	@id=$$(sh .scripts/build-id) && { $(call update,return '$$id',$(STAMP)); } && \
	  { $(call update,const char BUILD_ID[] = \"$$id\";,$@); }

$(BUILD)/build_id.o: $(BUILD)/build_id.c $(BUILD)/flags
	@$(COMPILE) -c $< -o $@

$(BUILD)/engine/%.o: csrc/%.c $(BUILD)/flags
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(COMPILE) -c $< -o $@

# The engine knows no Lua, so only the binding is compiled for each. The module has fork handlers: it stays loaded.
define for_lua
$(BUILD)/$(1)/%.o: csrc/%.c $(BUILD)/flags
	@mkdir -p $$(@D)
	@echo "CC $$< ($(1))"
	@$$(COMPILE) $$(or $$(LUA_FLAGS),$$(shell pkg-config --cflags $(1))) -c $$< -o $$@

$(BUILD)/$(1)/vitrine/core.so: $(ENGINE:csrc/%.c=$(BUILD)/engine/%.o) $(BINDING:csrc/%.c=$(BUILD)/$(1)/%.o) $(BUILD)/build_id.o
	@mkdir -p $$(@D)
	@echo "LD $$@"
	@$$(CC) -shared -Wl,-z,nodelete $$(CFLAGS) $$(LDFLAGS) $$^ $$(LINKED) -o $$@

$(BUILD)/$(1)/vitrine/curl.so: $(BUILD)/engine/http/transfer.o $(BUILD)/$(1)/binding/curl/module.o
	@mkdir -p $$(@D)
	@echo "LD $$@"
	@$$(CC) -shared -Wl,-z,nodelete $$(CFLAGS) $$(LDFLAGS) $$^ $$(shell pkg-config --libs libcurl zlib) -o $$@

.PHONY: test-$(1)
test-$(1): all
	$$(call paths,$(1)) $$(SPEC_ENV) $(1) spec/run.lua $$(SPEC_FLAGS) $$(SPECS)
endef
$(foreach lua,$(LUAS),$(eval $(call for_lua,$(lua))))
-include $(shell find $(BUILD) -name '*.d' -not -path '$(BUILD)/sanitize/*' -not -path '$(BUILD)/fuzz/*' -not -path '$(BUILD)/bench/*' 2>/dev/null)

# $(call launcher,FOLDER OF LUA MODULES,FOLDER OF C MODULES)
launcher = { echo '\#!/usr/bin/env $(firstword $(LUAS))'; \
  echo 'package.path = [[$(1)/?.lua;$(1)/?/init.lua;]] .. package.path'; \
  echo 'package.cpath = [[$(2)/?.so;]] .. package.cpath'; \
  echo 'require "vitrine.cli.main"'; }

$(BUILD)/bin/vitrine: libraries
	@mkdir -p $(@D)
	@$(call launcher,$(CURDIR)/lua,$(abspath $(BUILD))/$(firstword $(LUAS))) > $@.$$$$ && \
	  chmod +x $@.$$$$ && mv $@.$$$$ $@

demo: all ## import a small shop and show a category page
	$(BUILD)/bin/vitrine import $(BUILD)/demo.vitrine examples/shop/catalog.jsonl --replace
	$(BUILD)/bin/vitrine query $(BUILD)/demo.vitrine "$$(cat examples/shop/category-page.evitaql)"

SUITES ?= $(LUAS:%=test-%) test-on-cluster test-faults
test: all ## all specs, with an OpenSearch of their own; `make test-luajit SPECS=spec/cli_spec.lua` picks some
	@.scripts/with-opensearch $(MAKE) --no-print-directory -k $(SUITES) ONCE=yes
# The shop in the browser runs on nginx's LuaJIT, whichever Lua runs its specs, so a whole run does those once.
$(patsubst %,test-%,$(filter-out $(lastword $(LUAS)),$(LUAS))): SPEC_FLAGS += $(if $(ONCE),--exclude-tags=browser)

# The same specs of a catalog, kept elsewhere. $(call test_on,BACK END,LUA)
test_on = $(call paths,$(2)) $(SPEC_ENV) VITRINE_TEST_BACKEND=$(1) $(2) spec/run.lua --exclude-tags=file \
  $(or $(SPECS),$(CATALOG_SPECS))
CATALOG_SPECS ?= spec/catalog spec/property_spec.lua
.PHONY: test-installs test-faults test-on-cluster test-on-one-shard test-on-three-shards test-on-mirror
test-on-cluster: test-on-one-shard test-on-three-shards test-on-mirror
test-faults: all
	$(call paths,luajit) $(SPEC_ENV) luajit spec/run.lua spec/torture/short_run.lua spec/damage/short_run.lua
test-installs: all ## each way to install, also with clang, the newest libraries and musl's headers
	$(call paths,$(firstword $(LUAS))) $(firstword $(LUAS)) spec/run.lua spec/installs.lua
test-on-mirror: all
	$(call test_on,mirror,$(lastword $(LUAS)))
test-on-one-shard: all
	$(call test_on,one-shard,$(firstword $(LUAS)))
test-on-three-shards: all
	$(call test_on,three-shards,$(lastword $(LUAS)))

.PHONY: keep-format
keep-format: all ## before a format is released: keeps a catalog in it, for spec/formats
	-$(call paths,$(firstword $(LUAS))) $(firstword $(LUAS)) spec/formats/record.lua
	-$(call paths,$(firstword $(LUAS))) VITRINE_TEST_BACKEND=three-shards .scripts/with-opensearch \
	  $(firstword $(LUAS)) spec/formats/record.lua

# The interpreters are not built with the sanitizers, so their runtime is loaded first.
# Its guess at where a loaded module keeps its thread-local data crashes the leak check, and is turned off.
# They reserve terabytes of addresses, so the specs under a cap on memory are left to the plain build.
SANITIZERS = -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
# Lua 5.4 takes each table from malloc, which short traces and a small quarantine make a third cheaper.
sanitized = --no-print-directory SPEC_FLAGS=--exclude-tags=capped,browser BUILD=$(BUILD)/sanitize \
  CFLAGS='-O1 -g -Werror $(SANITIZERS)' SPEC_ENV="$(1) LD_PRELOAD=$$($(CC) -print-file-name=libasan.so) \
  ASAN_OPTIONS=intercept_tls_get_addr=0:malloc_context_size=4:quarantine_size_mb=16"
.PHONY: sanitize-build sanitize-specs sanitize-cluster sanitize-vectors
sanitize: sanitize-specs sanitize-cluster sanitize-vectors ## the specs under ASan and UBSan
sanitize-build:
	@$(MAKE) $(call sanitized,) all
# The first two take the portable twins of the vector code.
sanitize-specs: sanitize-build
	@$(MAKE) $(call sanitized,VITRINE_PORTABLE=1) test SUITES=test-$(firstword $(LUAS))
sanitize-cluster: sanitize-build
	@$(MAKE) $(call sanitized,VITRINE_PORTABLE=1) test SUITES=test-on-three-shards
sanitize-vectors: sanitize-build
	@$(MAKE) $(call sanitized,) test-$(lastword $(LUAS)) \
	  SPECS='spec/catalog/full_chunks_spec.lua spec/catalog/search_index_spec.lua spec/property_spec.lua'

FUZZERS = query values record chunk replies words html
FUZZ_SECONDS ?= 1200
fuzz: all ## libFuzzer on each parser, for FUZZ_SECONDS; needs clang, and -j runs them side by side
	@mkdir -p $(FUZZERS:%=$(BUILD)/fuzz/corpus/%)
	$(call paths,$(firstword $(LUAS))) .scripts/with-opensearch $(firstword $(LUAS)) spec/fuzz/seeds.lua $(BUILD)/fuzz/corpus
	@$(MAKE) --no-print-directory $(FUZZERS:%=fuzz-%) BUILD=$(BUILD)/fuzz CC=clang \
	  CFLAGS='-O1 -g $(SANITIZERS) -fsanitize=fuzzer-no-link -D__SANITIZE_ADDRESS__'

.PRECIOUS: $(BUILD)/fuzzer-% $(BUILD)/engine/%.o
$(BUILD)/fuzzer-%: spec/fuzz/%.c spec/fuzz/harness.c $(ENGINE:csrc/%.c=$(BUILD)/engine/%.o)
	@echo "LD $@"
	@$(CC) $(PROJECT_FLAGS) $(CFLAGS) -fsanitize=fuzzer $^ $(LINKED) -o $@
fuzz-%: $(BUILD)/fuzzer-%
	$< -max_total_time=$(FUZZ_SECONDS) -timeout=20 -verbosity=0 -print_funcs=0 -print_final_stats=1 -artifact_prefix=$(BUILD)/$*- \
	  $(BUILD)/corpus/$*

TIDIED := $(patsubst %.c,$(BUILD)/tidy/%.ok,$(filter %.c,$(C_FILES)))
$(BUILD)/tidy/%.ok: %.c $(filter %.h,$(C_FILES)) .clang-tidy
	@mkdir -p $(@D)
	@echo "TIDY $<"
	@clang-tidy --quiet $< -- $(PROJECT_FLAGS) $$(pkg-config --cflags $(firstword $(LUAS))) 2>/dev/null
	@touch $@

lint: $(TIDIED) ## clang-format, clang-tidy, luacheck and the type check
	@clang-format --dry-run --Werror $(C_FILES)
	luacheck --quiet .
	lua-language-server --check lua --configpath $(CURDIR)/.luarc.json --checklevel Warning --logpath $(BUILD)/luals

format: ## clang-format, in place
	@clang-format -i $(C_FILES)

storefront: all ## the shop in nginx; takes CATALOG=, MIRROR= and PORT=
	$(if $(CATALOG),,$(BUILD)/bin/vitrine import $(BUILD)/demo.vitrine examples/shop/catalog.jsonl --replace)
	$(BUILD)/bin/vitrine serve '$(or $(CATALOG),$(BUILD)/demo.vitrine)' $(if $(MIRROR),--mirror '$(MIRROR)') $(PORT:%=--port %)

soak: all ## the shop under wrk for five minutes, with a writer and reloads; SOAK=--help has more
	BUILD='$(BUILD)' spec/soak/run $(SOAK)

opensearch: ## start OpenSearch on 127.0.0.1:9200, or on PORT, until Ctrl-C; OPENSEARCH_VERSION=2 for the older one
	@.scripts/run-opensearch $(or $(PORT),9200)

bench: all ## the benchmarks, or ONLY='pages http'; see docs/performance.md
	$(call paths,luajit) VITRINE=$(BUILD)/bin/vitrine OPENSEARCH_HEAP=4g \
	  $(if $(PREPARE),,$(if $(findstring cluster,$(or $(ONLY),cluster)),.scripts/with-opensearch)) luajit spec/bench/run.lua

.PHONY: bench-feeds
bench-feeds:
	@$(MAKE) --no-print-directory bench ONLY=feeds

torture: all ## FAULTS=1000 faults in every mode, from SEED; see docs/faults.md
	$(call paths,luajit) .scripts/with-opensearch luajit spec/torture/run.lua

damage: all ## COPIES=500 damaged copies of a file for each kind of damage; see docs/faults.md
	$(call paths,luajit) luajit spec/damage/run.lua

# $(call install_for,LUA,FOLDER OF LUA MODULES,FOLDER OF C MODULES)
install_for = for file in $(LUA_FILES:lua/%=%); do install -D -m 644 lua/$$file '$(2)'/$$file || exit; done; \
  install -D -t '$(3)/vitrine' $(BUILD)/$(1)/vitrine/*.so || exit;
lua_folder = $(PREFIX)/share/lua/$(version_$(1))
c_folder = $(PREFIX)/lib/lua/$(version_$(1))

# $(call install_printed,OPTIONS OF THE COMMAND,PATH BELOW share)
install_printed = $(BUILD)/bin/vitrine $(1) > $(BUILD)/printed && install -D -m 644 $(BUILD)/printed '$(DESTDIR)$(PREFIX)/share/$(2)'

install-rock: module
	@$(call install_for,$(LUAS),$(LUADIR),$(LIBDIR))

install: all ## into PREFIX, for each Lua, with a manual page and completions
	@$(foreach lua,$(LUAS),$(call install_for,$(lua),$(DESTDIR)$(call lua_folder,$(lua)),$(DESTDIR)$(call c_folder,$(lua))))
	install -d '$(DESTDIR)$(PREFIX)/bin'
	@$(call launcher,$(call lua_folder,$(firstword $(LUAS))),$(call c_folder,$(firstword $(LUAS)))) \
	  > '$(DESTDIR)$(PREFIX)/bin/vitrine'
	chmod +x '$(DESTDIR)$(PREFIX)/bin/vitrine'
	@$(call install_printed,--manual,man/man1/vitrine.1)
	@$(call install_printed,--completion bash,bash-completion/completions/vitrine)
	@$(call install_printed,--completion zsh,zsh/site-functions/_vitrine)
	@$(call install_printed,--completion fish,fish/vendor_completions.d/vitrine.fish)

# A source rock is a zip of an archive and a rockspec that names it. `luarocks pack` would want the archive's full path there.
RELEASE := $(basename $(wildcard vitrine-*.rockspec))
dist: ## a source archive and a rock of the last commit, in build/dist; needs git and zip
	@mkdir -p $(BUILD)/dist
	git archive --prefix=$(RELEASE)/ -o $(BUILD)/dist/$(RELEASE).tar.gz HEAD
	sed 's|^source = .*|source = { url = "$(RELEASE).tar.gz" }|' $(RELEASE).rockspec > $(BUILD)/dist/$(RELEASE).rockspec
	cd $(BUILD)/dist && rm -f $(RELEASE).src.rock && zip -q $(RELEASE).src.rock $(RELEASE).rockspec $(RELEASE).tar.gz

clean:
	rm -rf $(BUILD) $(STAMP)

endif

CARGO ?= cargo
CFLAGS ?= -O2 -g
RELEASE := $(abspath $(or $(CARGO_TARGET_DIR),target))/release
OUT := $(RELEASE)/c

# The file that cargo writes, and the name that programs linked to it ask for.
ifeq ($(shell uname),Darwin)
LIBRARY := librelata.dylib
SONAME := librelata.1.dylib
else
LIBRARY := librelata.so
SONAME := librelata.so.1
endif

COMPILE := $(CC) -std=c11 -Wall -Wextra -Werror -Iinclude $(CFLAGS)
LINK := -L$(RELEASE) -Wl,-rpath,$(RELEASE) -lrelata -pthread

.PHONY: all library runtime test test-train test-rust test-c test-memory header bench

all: library $(OUT)/extract $(OUT)/score

library:
	$(CARGO) build --release --locked
	ln -sf $(LIBRARY) $(RELEASE)/$(SONAME)
	mkdir -p $(OUT)

# Any command that opens a model installs ONNX Runtime if there is none.
runtime: library
	$(RELEASE)/relata info > /dev/null

$(OUT)/%: examples/c/%.c library
	$(COMPILE) $< -o $@ $(LINK)

$(OUT)/api: tests/c/api.c library
	$(COMPILE) $< -o $@ $(LINK)

$(OUT)/api-sanitized: tests/c/api.c library
	$(COMPILE) -fsanitize=address,undefined -fno-sanitize-recover=all $< -o $@ $(LINK)

$(OUT)/leave: tests/c/leave.c library
	$(COMPILE) $< -o $@ -ldl

test: test-c test-rust test-train

test-rust: runtime
	$(CARGO) test --release --locked

test-train: runtime
	$(CARGO) test --release --locked --package relata-train

test-c: all runtime $(OUT)/api $(OUT)/leave
	$(OUT)/api
	for round in $$(seq 50); do $(OUT)/leave $(RELEASE)/$(SONAME) || exit 1; done
	$(OUT)/extract models/extractor.relata "Marie Curie was born in Warsaw." | grep "Marie Curie | place of birth | Warsaw"
	$(OUT)/score tests/fixtures/format-1/pcnn-gat.relata | grep "^Ines Varga | .* | Porto | .* born in Porto"

test-memory: runtime $(OUT)/api $(OUT)/api-sanitized
	$(OUT)/api-sanitized
	valgrind --quiet --error-exitcode=1 --suppressions=tests/c/valgrind.supp \
		--leak-check=full --show-leak-kinds=definite --errors-for-leak-kinds=definite $(OUT)/api

header:
	RELATA_WRITE_HEADER=1 $(CARGO) test --release --locked --test library header

bench: runtime
	$(CARGO) bench --locked --bench speed

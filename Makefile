CARGO ?= cargo
CFLAGS ?= -O2 -g
CXXFLAGS ?= -O2 -g
RELEASE := $(abspath $(or $(CARGO_TARGET_DIR),target))/release
OUT := $(RELEASE)/c

# The file that cargo writes, and the name that programs linked to it ask for.
ifeq ($(shell uname),Darwin)
SUFFIX := dylib
SONAME := librelata.1.dylib
else
SUFFIX := so
SONAME := librelata.so.1
endif
LIBRARY := librelata.$(SUFFIX)

# The bindings to test and to package: by default, those whose toolchain is here.
has = $(shell command -v $(1) > /dev/null && echo $(2))
BINDINGS ?= $(call has,$(firstword $(CXX)),cpp) $(call has,go,go) $(call has,javac,$(call has,mvn,java))
SKIPPED := $(filter-out $(BINDINGS),cpp go java)

WARNINGS := -Wall -Wextra -Werror
COMPILE := $(CC) -std=c11 $(WARNINGS) -Iinclude $(CFLAGS)
COMPILE_CPP := $(CXX) -std=c++17 $(WARNINGS) -Wpedantic -Wconversion -Iinclude -Ibindings/cpp/include $(CXXFLAGS)
LINK := -L$(RELEASE) -Wl,-rpath,$(RELEASE) -lrelata -pthread
GO := CGO_LDFLAGS="-L$(RELEASE) -Wl,-rpath,$(RELEASE)" go
MAVEN := mvn --batch-mode --quiet -Drelata.build=$(RELEASE)

.PHONY: all library runtime header bench
.DELETE_ON_ERROR:

all: library $(OUT)/extract $(OUT)/score $(OUT)/search $(OUT)/facts

library:
	$(CARGO) build --release --locked
	ln -sf $(LIBRARY) $(RELEASE)/$(SONAME)
	mkdir -p $(OUT)

# What depends on this is made again only if cargo changed it.
$(RELEASE)/$(LIBRARY): library ;

# Any command that opens a model installs ONNX Runtime if there is none.
runtime: library
	$(RELEASE)/relata info > /dev/null

$(OUT)/%: examples/c/%.c library
	$(COMPILE) $< -o $@ $(LINK)

header:
	RELATA_WRITE_HEADER=1 $(CARGO) test --release --locked --test library the_header_is_fresh

include packaging/package.mk examples/examples.mk tests/test.mk

bench: host-c $(BINDINGS:%=host-%)
	$(COMPILE) benches/speed/timer.c -o $(HOSTS)/timer $(LINK)
	RELATA_BINDINGS="$(BINDINGS)" $(CARGO) bench --locked --bench speed -- $(ONLY)

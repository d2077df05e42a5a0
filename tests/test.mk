# `make test`, and the slower checks that `.ci/run` adds.

HOSTS := $(RELEASE)/hosts
CPP_HEADERS := include/relata.h $(wildcard bindings/cpp/include/*.hpp bindings/cpp/include/relata/*)
C_TESTS := $(OUT)/api $(OUT)/bags
CPP_TESTS := $(C_TESTS:%=%-cpp)
SANITIZED := $(C_TESTS:%=%-sanitized) $(CPP_TESTS:%=%-sanitized)
SANITIZE := -fsanitize=address,undefined -fno-sanitize-recover=all

.PHONY: test test-c test-cpp test-go test-java test-bindings test-rust test-train test-memory \
	test-cuda-stand-in test-pages test-examples test-package host-c host-cpp host-go host-java

test: test-c $(BINDINGS:%=test-%) test-bindings test-rust test-train
	@$(if $(SKIPPED),echo "Skipped for want of a toolchain: $(SKIPPED)",echo "No binding was skipped.")

test-rust: runtime
	$(CARGO) test --release --locked

test-train: runtime
	$(CARGO) test --release --locked --package relata-train

$(C_TESTS): $(OUT)/%: tests/c/%.c library
	$(COMPILE) $< -o $@ $(LINK)

$(C_TESTS:%=%-sanitized): $(OUT)/%-sanitized: tests/c/%.c library
	$(COMPILE) $(SANITIZE) $< -o $@ $(LINK)

$(OUT)/leave: tests/c/leave.c library
	$(COMPILE) $< -o $@ -ldl

test-c: all runtime $(C_TESTS) $(OUT)/leave
	for test in $(C_TESTS); do $$test || exit 1; done
	for round in $$(seq 50); do $(OUT)/leave $(RELEASE)/$(SONAME) || exit 1; done
	$(OUT)/extract models/extractor.relata "Marie Curie was born in Warsaw." | grep "Marie Curie | place of birth | Warsaw"
	$(OUT)/score tests/fixtures/format-1/pcnn-gat.relata | grep "^Ines Varga | .* | Porto | .* born in Porto"
	$(OUT)/search "We hear that Tariq Osei works for Sony." '?' employer SONY | grep -x "Tariq Osei works for Sony"
	$(OUT)/facts examples/corpus/*.txt | grep "^Kestrel Labs | founded by | Ines Varga | .* | examples/corpus/kestrel.txt 0..47$$"

$(CPP_TESTS): $(OUT)/%-cpp: bindings/cpp/tests/%.cpp bindings/cpp/tests/check.hpp $(CPP_HEADERS) | library
	$(COMPILE_CPP) $< -o $@ $(LINK)

$(CPP_TESTS:%=%-sanitized): $(OUT)/%-cpp-sanitized: bindings/cpp/tests/%.cpp \
		bindings/cpp/tests/check.hpp $(CPP_HEADERS) | library
	$(COMPILE_CPP) -O0 $(SANITIZE) $< -o $@ $(LINK)

test-cpp: runtime $(CPP_TESTS)
	for test in $(CPP_TESTS); do $$test || exit 1; done

test-go: runtime
	$(GO) -C bindings/go test -race -count 1

test-java: $(JAR_NATIVES)/checksum
	$(MAVEN) --file bindings/java test

# A program for each language, which tests/bindings and the benchmark tell what to do.
host-c: runtime
	mkdir -p $(HOSTS)
	$(COMPILE) tests/bindings/hosts/transcript.c -o $(HOSTS)/c $(LINK)
	$(COMPILE) -shared -fPIC tests/bindings/hosts/stand_in.c -o $(HOSTS)/$(LIBRARY)

host-cpp: host-c
	$(COMPILE_CPP) tests/bindings/hosts/*.cpp -o $(HOSTS)/cpp $(LINK)

host-go: host-c
	$(GO) -C tests/bindings/hosts/go build -o $(HOSTS)/go

host-java: host-c $(JAR)
	javac -Xlint:all -Werror -encoding UTF-8 -cp $(JAR) -d $(HOSTS)/java tests/bindings/hosts/*.java

test-bindings: host-c $(BINDINGS:%=host-%)
	$(CARGO) test --release --locked --test bindings -- --ignored $(addprefix in_,$(addsuffix ::,c $(BINDINGS)))

test-memory: runtime $(C_TESTS) $(SANITIZED)
	for test in $(SANITIZED); do $$test || exit 1; done
	for test in $(C_TESTS); do \
		valgrind --quiet --error-exitcode=1 --suppressions=tests/c/valgrind.supp --leak-check=full \
			--show-leak-kinds=definite --errors-for-leak-kinds=definite $$test || exit 1; \
	done

STAND_IN ?= $(RELEASE)/cuda-stand-in

test-cuda-stand-in: library
	tests/cuda/build $(RELEASE)/relata $(STAND_IN)
	RELATA_CUDA_STAND_IN=$(abspath $(STAND_IN)) $(CARGO) test --release --locked --test command -- --ignored cuda_stand_in::

test-pages: runtime
	npm --prefix tests/pages ci --silent
	RELATA=$(RELEASE)/relata npm --prefix tests/pages test

test-examples:
	tests/package/engines

test-package: dist
	tests/package/from-the-docs $(RELEASE)/$(DIST).tar.gz

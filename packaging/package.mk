# `make jar`, `make install` and `make dist`.

PREFIX ?= /usr/local
VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
DIST := relata-$(VERSION)-$(shell uname -sm | tr 'A-Z ' a-z-)
# JNA's name for the platform.
JAVA_PLATFORM := $(shell uname -sm | tr 'A-Z _' a-z-- | sed s/arm64/aarch64/)

SHIPPED := $(RELEASE)/shipped
JAR_NATIVES := $(RELEASE)/jar-resources/relata/$(JAVA_PLATFORM)
JAR := $(RELEASE)/java/relata.jar

.PHONY: jar install dist

# What goes into every package: the stripped library, the pinned ONNX Runtime, and their notices.
$(SHIPPED)/NOTICES.txt: $(RELEASE)/$(LIBRARY) packaging/notices packaging/NOTICES.in
	rm -rf $(SHIPPED)
	$(RELEASE)/relata setup --into $(SHIPPED)/runtime
	strip -x -o $(SHIPPED)/$(LIBRARY) $<
	$(CARGO) build --release --locked --quiet --message-format json | packaging/notices $(SHIPPED)/runtime > $@

$(JAR_NATIVES)/checksum: $(SHIPPED)/NOTICES.txt
	mkdir -p $(JAR_NATIVES) $(RELEASE)/jar-resources/META-INF
	cp $(SHIPPED)/$(LIBRARY) $(SHIPPED)/runtime/libonnxruntime.$(SUFFIX) $(JAR_NATIVES)
	cp $< LICENSE-APACHE LICENSE-MIT $(RELEASE)/jar-resources/META-INF
	cat $(JAR_NATIVES)/*.$(SUFFIX) | cksum | tr ' ' - > $@

$(JAR): $(JAR_NATIVES)/checksum bindings/java/pom.xml $(wildcard bindings/java/src/main/java/relata/*)
	$(MAVEN) --file bindings/java -Dmaven.test.skip -Dmaven.jar.forceCreation package

jar: $(JAR)

install: $(SHIPPED)/NOTICES.txt $(if $(filter java,$(BINDINGS)),$(JAR))
	RELEASE=$(RELEASE) LIBRARY=$(LIBRARY) SONAME=$(SONAME) VERSION=$(VERSION) \
		JAVA_PLATFORM=$(if $(filter java,$(BINDINGS)),$(JAVA_PLATFORM)) packaging/install "$(DESTDIR)$(PREFIX)"
	@$(if $(filter java,$(SKIPPED)),echo "Left out the jar: it needs a JDK and Maven.")

dist:
	rm -rf $(RELEASE)/$(DIST)
	$(MAKE) install DESTDIR= PREFIX=$(RELEASE)/$(DIST)
	tar -C $(RELEASE) -czf $(RELEASE)/$(DIST).tar.gz $(DIST)
	rm -r $(RELEASE)/$(DIST)
	@echo "Made $(RELEASE)/$(DIST).tar.gz"

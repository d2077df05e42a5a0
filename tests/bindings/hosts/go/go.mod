module host

go 1.23

require relata v0.0.0

replace relata => ../../../../bindings/go

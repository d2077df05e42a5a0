//! `include/relata.h` is what cbindgen makes of `src/capi`. `make header` rewrites it.

use std::path::Path;

#[test]
fn the_header_is_fresh() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let bindings = cbindgen::Builder::new()
        .with_config(cbindgen::Config::from_file(root.join("cbindgen.toml")).unwrap())
        .with_src(root.join("src/capi/mod.rs"))
        .generate()
        .unwrap();
    let (header, mut generated) = (root.join("include/relata.h"), Vec::new());
    bindings.write(&mut generated);
    if std::env::var_os("RELATA_WRITE_HEADER").is_some() {
        std::fs::write(&header, &generated).unwrap();
    }
    assert!(std::fs::read(header).unwrap() == generated, "run `make header`");
}

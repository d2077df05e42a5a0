//! Names the shared library, and keeps it loaded: its workers and ONNX Runtime outlive `dlclose`.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    check_runtime_features();
    let argument = match env::var("CARGO_CFG_TARGET_OS").as_deref() {
        Ok("linux" | "freebsd") => "-Wl,-soname,librelata.so.1,-z,nodelete",
        Ok("macos") => "-Wl,-install_name,@rpath/librelata.1.dylib",
        _ => return,
    };
    println!("cargo::rustc-cdylib-link-arg={argument}");
}

/// With `load-runtime` on, `ort` would pass over the runtime that the user meant to link.
fn check_runtime_features() {
    match (cfg!(feature = "load-runtime"), cfg!(feature = "link-runtime")) {
        (false, false) => println!("cargo::error=turn on `load-runtime` or `link-runtime`"),
        (true, true) => {
            println!("cargo::rerun-if-env-changed=ORT_LIB_PATH");
            if env::var_os("ORT_LIB_PATH").is_some() {
                println!("cargo::error=`link-runtime` needs --no-default-features");
            }
        }
        _ => {}
    }
}

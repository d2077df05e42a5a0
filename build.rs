//! Names the shared library, and keeps it loaded: its workers and ONNX Runtime outlive `dlclose`.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let argument = match std::env::var("CARGO_CFG_TARGET_OS").as_deref() {
        Ok("linux" | "freebsd") => "-Wl,-soname,librelata.so.1,-z,nodelete",
        Ok("macos") => "-Wl,-install_name,@rpath/librelata.1.dylib",
        _ => return,
    };
    println!("cargo::rustc-cdylib-link-arg={argument}");
}

fn main() {
    // libpam unloads modules at pam_end, but a thread's destructors and our callbacks may run later.
    println!("cargo::rustc-cdylib-link-arg=-Wl,-z,nodelete");
}

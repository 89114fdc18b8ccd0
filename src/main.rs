mod memory;

fn main() -> std::process::ExitCode {
    arcwise::cli::main()
}

//! `arcwise._native`: the library's `embed`, with the GIL released and no panic let through.

use std::ffi::OsString;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use arcwise::{ErrorKind, embed};
use pyo3::exceptions::PyException;
use pyo3::prelude::*;

pyo3::create_exception!(
    arcwise,
    Error,
    PyException,
    "Bad input, or a request that cannot be met, in the command line's words."
);
pyo3::create_exception!(
    arcwise,
    Stopped,
    Error,
    "The time ran out before a question that has no partial answer was settled."
);

fn guarded<T: Send>(
    py: Python<'_>,
    work: impl FnOnce() -> arcwise::Result<T> + Send,
) -> PyResult<T> {
    match py.detach(|| catch_unwind(AssertUnwindSafe(work)).ok()) {
        Some(Ok(value)) => Ok(value),
        Some(Err(error)) if error.kind() == ErrorKind::Stopped => {
            Err(Stopped::new_err(embed::rendered(&error)))
        }
        Some(Err(error)) => Err(Error::new_err(embed::rendered(&error))),
        None => Err(Error::new_err(
            "internal fault: this is a bug in arcwise; please report it with the input",
        )),
    }
}

#[pyclass(frozen)]
struct Problem(embed::Loaded);

#[pymethods]
impl Problem {
    #[new]
    fn new(py: Python<'_>, bytes: &[u8], request: &str) -> PyResult<Self> {
        guarded(py, || embed::Loaded::read(bytes, request)).map(Self)
    }

    fn warnings(&self) -> Vec<String> {
        self.0.warnings.clone()
    }

    fn declaration(&self, py: Python<'_>, name: &str) -> PyResult<String> {
        guarded(py, || Ok(self.0.declaration(name)))
    }

    fn network(&self, py: Python<'_>) -> PyResult<String> {
        guarded(py, || self.0.network())
    }

    fn write(&self, py: Python<'_>, format: &str) -> PyResult<(String, Vec<String>)> {
        guarded(py, || self.0.write(format))
    }
}

#[pyclass(frozen)]
struct Job(embed::Job);

#[pymethods]
impl Job {
    #[new]
    fn new(
        py: Python<'_>,
        problem: Option<&Problem>,
        request: &str,
        bytes: &[u8],
    ) -> PyResult<Self> {
        let loaded = problem.map(|it| it.0.clone());
        guarded(py, || embed::Job::start(loaded, request, bytes.into())).map(Self)
    }

    /// It returns often, since only then does Python act on Ctrl-C.
    fn wait(&self, py: Python<'_>) -> PyResult<Option<Answer>> {
        guarded(py, || Ok(self.0.wait(Duration::from_millis(40))?.map(Answer)))
    }

    fn stop(&self) {
        self.0.stop();
    }
}

#[pyclass(frozen)]
struct Answer(embed::Answer);

#[pymethods]
impl Answer {
    fn is_last(&self) -> bool {
        self.0.is_last
    }

    fn has_solution(&self) -> bool {
        self.0.has_solution()
    }

    fn facts(&self) -> String {
        self.0.facts()
    }

    fn names(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        guarded(py, || self.0.names())
    }

    fn all(&self, py: Python<'_>) -> PyResult<String> {
        guarded(py, || self.0.all())
    }

    fn values(&self, py: Python<'_>, text: &str, is_array: bool) -> PyResult<String> {
        guarded(py, || self.0.values(text, is_array))
    }

    fn tables(&self, py: Python<'_>) -> PyResult<String> {
        guarded(py, || self.0.tables())
    }

    fn file(&self, py: Python<'_>, kind: &str) -> PyResult<Vec<u8>> {
        guarded(py, || self.0.file(kind))
    }
}

#[pyfunction]
fn run(py: Python<'_>, arguments: Vec<OsString>) -> PyResult<u8> {
    guarded(py, || Ok(arcwise::cli::hosted(arguments)))
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("Error", module.py().get_type::<Error>())?;
    module.add("Stopped", module.py().get_type::<Stopped>())?;
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<Problem>()?;
    module.add_class::<Job>()?;
    module.add_class::<Answer>()?;
    module.add_function(wrap_pyfunction!(run, module)?)
}

//! Any file, with its format told from its content: text, JSON, NPY, images, ROS and Moving AI.
#![no_main]

use grid_io::Reader;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if !grid_fuzz::may_leave_folder(bytes) {
        grid_fuzz::read(Reader::new(), bytes);
        grid_fuzz::read(Reader::new().empty(0.0).skip_rows(bytes.len() % 2), bytes);
        grid_fuzz::read(Reader::new().slice(bytes.len() % 3), bytes);
        let legend = ["a..z=1..26", "|=wall", ",=0", "é=start", " =2"].iter().take(bytes.len() % 6);
        let reader = legend.fold(Reader::new(), |it, entry| it.legend(entry.parse().unwrap()));
        grid_fuzz::read(reader, bytes);
    }
});

//! Signed Euclidean fields of a cropped `image` and of an `ndarray` view, with no copy of either.

use std::error::Error;

use grid_field::{Cell, GridView, GridViewMut, Mask, Metric, Shape, Transform};
use image::{GrayImage, Luma};
use ndarray::{Array2, s};

fn main() -> Result<(), Box<dyn Error>> {
    let signed = Transform::new(Metric::Euclidean).signed(true);
    let in_disc = |row: usize, col: usize| row.abs_diff(30).pow(2) + col.abs_diff(40).pow(2) < 100;

    // The dark pixels in part of an image.
    let shade = |x, y| Luma([if in_disc(y as usize, x as usize) { 20 } else { 230 }]);
    let image = GrayImage::from_fn(80, 60, shade);
    let pixels = GridView::new(Shape::new(60, 80)?, image.as_raw())?;
    let crop = pixels.crop(Cell::new(10, 20), Shape::new(40, 50)?)?;
    let of_image = signed.distances(&Mask::matching(crop, |&grey| grey < 128)?)?;

    // The high values in part of an array, measured into another array.
    let density = Array2::from_shape_fn((60, 80), |(row, col)| f32::from(in_disc(row, col)));
    let part = density.slice(s![10..50, 20..70]);
    let rows = part.rows().into_iter().map(|row| row.to_slice().expect("contiguous rows"));
    let solid = Mask::matching_rows(rows, |&density| density > 0.5)?;
    let mut of_array = Array2::<f32>::zeros(part.dim());
    let cells = of_array.as_slice_mut().expect("a new array is contiguous");
    signed.distances_into(&solid, GridViewMut::new(solid.shape(), cells)?)?;

    println!(
        "The disc's centre is at {}, and the corner at {}.",
        of_array[(20, 20)],
        of_array[(0, 0)]
    );
    assert_eq!(of_image[Cell::new(20, 20)], -10.0);
    assert_eq!(of_array.as_slice(), Some(of_image.as_slice()));
    Ok(())
}

#[test]
fn runs() -> Result<(), Box<dyn Error>> {
    main()
}

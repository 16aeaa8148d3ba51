//! Each form of quiz, with generated landscapes for pictures.

use tacit_screen::{Form, Picture, Quiz, When};

pub fn quizzes() -> [(&'static str, Quiz); 6] {
    let quiz = |form, pictures: u32, marked: &[u8], complete, round| Quiz {
        form,
        when: When {
            day: "Wednesday 23 September".to_owned(),
            hours: "Yesterday, from 08:10 to 17:45".to_owned(),
            day_before: "Tuesday".to_owned(),
        },
        pictures: (0..pictures).map(|index| landscape(index + 8 * form as u32)).collect(),
        marked: marked.to_vec(),
        complete,
        round,
    };
    [
        ("recall-yes-no", quiz(Form::YesNo, 1, &[0], true, [2, 5])),
        ("recall-select", quiz(Form::Select, 8, &[1, 2, 7], true, [1, 1])),
        ("recall-pair", quiz(Form::Pair, 2, &[1], true, [3, 3])),
        ("recall-order", quiz(Form::Order, 5, &[3, 0], false, [1, 1])),
        ("recall-touchpad", quiz(Form::Order, 4, &[], false, [1, 2])),
        ("recall-review", quiz(Form::Review, 7, &[4], true, [2, 2])),
    ]
}

/// A sky, a sun, two ridges and a house.
fn landscape(seed: u32) -> Picture {
    // From 0 to 1.
    let traits: [f32; 19] = std::array::from_fn(|index| {
        (437.585 * (12.9898 * (31 * seed + index as u32 + 1) as f32).sin().abs()).fract()
    });
    let trait_of = |index: u32| traits[index as usize];
    let colour = |index: u32, least: f32, range: f32| {
        [0, 1, 2].map(|channel| least + range * trait_of(index + channel))
    };
    let (sky, far, near, wall) =
        (colour(0, 120.0, 130.0), colour(3, 70.0, 80.0), colour(6, 30.0, 90.0), colour(9, 150.0, 100.0));
    let (sun, house) = ([0.15 + trait_of(12), 0.12 + 0.2 * trait_of(13)], 0.25 + 0.8 * trait_of(14));
    let pixel = |index: usize| {
        let [x, y] =
            [index % Picture::WIDTH, index / Picture::WIDTH].map(|at| at as f32 / Picture::HEIGHT as f32);
        let ridge = |index: u32, level: f32| {
            level + 0.09 * ((3.0 + 6.0 * trait_of(index)) * x + 6.0 * trait_of(index + 1)).sin()
        };
        let aside = (x - house).abs();
        let colour = match () {
            () if aside < 0.025 && (0.76..0.86).contains(&y) => [60.0, 40.0, 30.0],
            () if aside < 0.12 && (0.68..0.86).contains(&y) => wall,
            () if y < 0.68 && y > 0.55 + 0.8 * aside => [150.0, 60.0, 45.0],
            () if y > ridge(15, 0.72) => near,
            () if y > ridge(17, 0.48) => far,
            () if (x - sun[0]).hypot(y - sun[1]) < 0.08 => [255.0, 238.0, 180.0],
            () => sky.map(|channel| channel * (0.75 + 0.5 * y)),
        };
        colour.map(|channel| channel as u8)
    };
    Picture((0..Picture::WIDTH * Picture::HEIGHT).flat_map(pixel).collect())
}

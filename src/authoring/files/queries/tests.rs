use super::*;
use crate::files::text::tests::as_people_save;

const EXPECTED: [Ends; 2] = [
    [DVec3::new(1.5, -2.0, 3.0), DVec3::new(4.0, 5.25, -6.0)],
    [DVec3::ZERO, DVec3::new(1000.0, 8.0, 9.0)],
];

#[test]
fn every_layout_gives_the_same_queries() {
    for text in [
        "1.5 -2 3 4 5.25 -6\n0 0 0 1e3 8 9\n",
        "# flights\n\n  1.5\t-2\t\t3\t4\t5.25\t-6\n\n0 0 0  1000 8 9 # far\n",
        "1.5,-2,3 4,5.25,-6\n(0, 0, 0) (1000, 8, 9)\n",
        "Flights for level 3,,,,,\n,,,,,\nsx,sy,sz,gx,gy,gz\n1.5,-2,3,4,5.25,-6,\n0,0,0,1000,8,9\n,,,,,\n",
        "sep=;\n1,5;−2;3;4;5,250;-6\n0;0;0;1000;8;9\n",
        "```\n#TODO: fly 2 more\n1.500 -2 3 4 5.250 -6\n#9 9 9 9 9 9\n0 0 0 1000 8 9\n```\n",
        "1,5 -2 3 4 5,25 -6\n0 0 0 1000 8 9\n",
        "\"1.5\",\"-2\",\"3\",\"4\",\"5.25\",\"-6\"\n\"0\",\"0\",\"0\",\"1000\",\"8\",\"9\"\n",
        ",Name,Goal X (m),Goal Y (m),Goal Z (m),from_x,from_y,from_z\n\
         0,\"hall, up\",4,5.25,-6,1.5,-2,3\n1,,1000,8,9,0,0,0\n",
        "name,sx,sy,sz,gx,gy,gz,\"long\nnote\"\n\"hall\n\n# \"\"up\"\",\n\",1.5,-2,3,4,5.25,-6,\n\
         room #3,0,0,0,1000,8,9,\"1,2,3,4,5,6,7\n1,2,3,4,5,6,7\"\n",
        "name;sx;sy;sz;gx;gy;gz\n6\" pipe;1,5;-2;3;4;5,25;-6\n8\" pipe;0;0;0;1000;8;9\n",
        "name,sx,sy,sz,gx,gy,gz\ntotal,1.5,-2,3,4,5.25,-6\nb,0,0,0,1000,8,9\n\
         Total,1.5,-2,3,1004,13.25,3\nAverage:,,,,,,1.5\n",
        "name,sx,sy,sz,gx,gy,gz\nup; down,1.5,-2,3,4,5.25,-6\nb,0,0,0,1000,8,9\n",
        "1.5 -2 3 4 5.25 -6\n0 0 0 1e3 8 9\nTOTAL 2\n",
    ] {
        for bytes in as_people_save(text) {
            assert_eq!(parse(&bytes, false).as_deref(), Ok(&EXPECTED[..]), "{text}");
        }
    }
}

#[test]
fn a_scenario_means_the_centres_of_voxels() {
    let queries = parse(b"version 1\nA1.3dmap\n1 2 3 4 5 6 5.196 1.000\n", false).unwrap();
    assert_eq!(queries, [[DVec3::new(1.5, 2.5, 3.5), DVec3::new(4.5, 5.5, 6.5)]]);
}

#[test]
fn damaged_files_never_panic_or_give_a_point_that_is_not_finite() {
    for sample in [
        "Title\nname;sx;sy;sz;gx;gy;gz\n\"a;b\";1,5;2;3;4;5;−6\n# note\n",
        "version 1\nA1.3dmap\n1 2 3 4 5 6 5.196 1.000\n",
        "(1, 2, 3) (4, 5, 6)\n1\t2\t3\t4\t5\t6.5\n",
    ] {
        crate::fuzz::survives_damage(sample.as_bytes(), |damaged| {
            let Ok(queries) = parse(damaged, false) else { return false };
            assert!(queries.as_flattened().iter().all(|end| end.is_finite()));
            true
        });
    }
}

#[test]
fn a_doubtful_row_is_refused_at_its_line_and_never_skipped() {
    for (text, line, cause) in [
        ("1 2 3 4 5 6x\n1 2 3 4 5 6", 1, "`6x` is not"),
        ("1 2 3 4 5 6\n1 2 3 4 5", 2, "has 5"),
        ("1,5;2,5;3,5", 1, "has 3"),
        ("7,1,2,3,4,5,6", 1, "has 7"),
        ("1 2 3 4 5 6\n\n1 2 3 4 5 nan", 3, "`nan` is not"),
        ("1\t2\t3\t4\t5\t1,234", 1, "decimals or thousands"),
        ("sx,sy,sz,gx,gy,gz\n1,2,3,4,5,6\n1,2,,4,5,6", 3, "missing"),
        ("1 2 3 4 5 6\nTotal\n1 2 3 4 5 6", 2, "has 1"),
        ("n,sx,sy,sz,gx,gy,gz\n\"a\nb\",1,2,3,4,5,6\nc,1,2,3,4,5,x", 4, "`x` is not"),
        ("(1.5),2,3,4,5,6", 1, "may mean a negative"),
        ("#N/A,2,3,4,5,6\n1,2,3,4,5,6", 1, "`#N/A` is not"),
        ("1;2;3;4;5;6\n#WERT!;#WERT!;#WERT!;4;5;6", 2, "`#WERT!` is not"),
        ("\"1,200.5\",2,3,4,5,6", 1, "thousands separator"),
        ("1\u{a0}200,5;2;3;4;5;6", 1, "thousands separator"),
        ("1.200;2,5;3;4;5;6", 1, "decimals or thousands"),
    ] {
        let error = parse(text.as_bytes(), false).unwrap_err();
        assert!(error.line == Some(line) && error.cause.contains(cause), "{text}: {error}");
    }
    assert!(parse(b"this is no file of queries", false).is_err());
    assert_eq!(parse(b"", false), Ok(Vec::new()));
}

// One of three words, in one four-input LUT for each bit. With `direct` it is `steering` itself, and
// otherwise that chooses between the other two. Many words can share one `steering`.
module wattle_choice (
    input         direct,
    input  [31:0] steering,
    input  [31:0] if_one,
    input  [31:0] if_zero,
    output [31:0] chosen
);
  assign chosen = direct ? steering : steering & if_one | ~steering & if_zero;
endmodule

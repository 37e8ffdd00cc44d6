// A SHAKE256 state. A block is absorbed in the same clock edge that ends the permutation before it,
// so a hash takes no cycle besides its permutations.
module wattle_sponge #(
    parameter ROUNDS = 1  // in each cycle
) (
    input                 clk,
    input                 advance,
    input  [7*ROUNDS-1:0] constants,
    input  [         2:0] keep,  // the first 256 bits, the next 256, the rest; all else becomes zero
    input  [      1087:0] block,
    output [      1087:0] rate   // after this cycle's rounds
);
  reg  [1599:0] state;
  wire [1599:0] after[0:ROUNDS]  /* verilator split_var */;

  assign after[0] = state;
  assign rate = after[ROUNDS][1087:0];

  genvar r;
  generate
    for (r = 0; r < ROUNDS; r = r + 1) begin : unrolled
      wattle_keccak_round round (
          .given(after[r]), .constant(constants[7*r+:7]), .keep_capacity(r + 1 < ROUNDS || keep[2]),
          .result(after[r+1]));
    end
  endgenerate

  always @(posedge clk)
    if (advance)
      state <= {after[ROUNDS][1599:1088], rate & {{576{keep[2]}}, {256{keep[1]}}, {256{keep[0]}}} ^ block};
endmodule

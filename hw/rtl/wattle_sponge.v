// A SHAKE256 state. A block is absorbed in the same clock edge that ends the permutation before it,
// so a hash takes no cycle besides its permutations.
module wattle_sponge #(
    parameter ROUNDS = 1  // in each cycle
) (
    input                     clk,
    input                     advance,
    input      [7*ROUNDS-1:0] constants,
    input                     keep_digest,  // the first 256 bits; what is not kept becomes zero
    input                     keep_rest,
    input      [      1087:0] shared_block,
    input                     use_own_block,
    input      [      1087:0] own_block,
    output     [      1087:0] rate,
    output     [       511:0] digest        // after this cycle's rounds
);
  reg  [1599:0] state;
  wire [1599:0] after[0:ROUNDS]  /* verilator split_var */;

  assign after[0] = state;
  assign rate = state[1087:0];
  assign digest = after[ROUNDS][511:0];

  genvar r;
  generate
    for (r = 0; r < ROUNDS; r = r + 1) begin : unrolled
      wattle_keccak_round round (.given(after[r]), .constant(constants[7*r+:7]), .result(after[r+1]));
    end
  endgenerate

  always @(posedge clk)
    if (advance)
      state <= after[ROUNDS] & {{1344{keep_rest}}, {256{keep_digest}}}
             ^ {512'd0, shared_block ^ (use_own_block ? own_block : 1088'd0)};
endmodule

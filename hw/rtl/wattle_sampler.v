// SampleInBall (FIPS 204, Algorithm 29), as the positions of the challenge's 39 terms.
//
// Term t has sign bit t and starts at position 217 + t. The step for i and j then only swaps those
// two positions among the terms, which is an exclusive or with i ^ j.
//
// It draws from the first block alone. That falls short with probability below 2^-140, and the
// attempt is then passed over.
module wattle_sampler #(
    parameter DRAWS = 1  // bytes in each cycle
) (
    input                 clk,
    input                 run,  // low starts it afresh
    input                 hold,  // keeps the result while `run` is low
    input      [  1023:0] bytes,
    output                done,  // the positions are final from the next cycle on
    output                complete,
    output reg [39*8-1:0] positions
);
  localparam TERMS = 39;
  localparam [8:0] FIRST = 256 - TERMS;

  reg [7:0] used;  // bytes
  reg [8:0] next;  // the i of the next step; 256 or more after the last

  // The first stage: which bytes are accepted. Each is compared with every i that it may meet, so
  // that only a one-hot count of those accepted so far ripples from byte to byte.
  wire [8*DRAWS-1:0] drawn = bytes[{used[6:0], 3'd0}+:8*DRAWS];
  reg [8*DRAWS-1:0] step_i, step_j, swap, accepted_i, accepted_swap;
  reg [DRAWS:0] taken, accepts;
  reg [8:0] i, after;
  integer d, k;

  always @* begin
    taken = 1;
    {accepted_i, after} = 0;
    for (d = 0; d < DRAWS; d = d + 1) begin
      accepts = 0;
      for (k = 0; k <= d; k = k + 1) begin
        i = next + k[8:0];
        accepts[k] = taken[k] && !i[8] && drawn[8*d+:8] <= i[7:0];
        accepted_i[8*d+:8] = accepted_i[8*d+:8] | {8{taken[k]}} & i[7:0];
      end
      accepted_swap[8*d+:8] = {8{|accepts}} & (accepted_i[8*d+:8] ^ drawn[8*d+:8]);
      taken = taken & ~accepts | accepts << 1;
    end
    for (k = 0; k <= DRAWS; k = k + 1) after = after | {9{taken[k]}} & next + k[8:0];
  end

  assign complete = next[8];
  assign done = complete || used[7];

  // The second stage: the swaps.
  reg [39*8-1:0] moved;
  reg [5:0] own;
  integer s, t;

  always @* begin
    moved = positions;
    for (s = 0; s < DRAWS; s = s + 1)
      for (t = 0; t < TERMS; t = t + 1) begin
        own = FIRST[5:0] + t[5:0];
        if (moved[8*t+:8] == step_j[8*s+:8] || step_i[8*s+:6] == own)
          moved[8*t+:8] = moved[8*t+:8] ^ swap[8*s+:8];
      end
  end

  integer term;

  always @(posedge clk) begin
    step_i <= accepted_i;
    step_j <= drawn;
    swap <= run && !done ? accepted_swap : 0;
    if (run) begin
      positions <= moved;
      if (!done) begin
        used <= used + DRAWS[7:0];
        next <= after;
      end
    end else if (!hold) begin
      used <= 0;
      next <= FIRST;
      for (term = 0; term < TERMS; term = term + 1)
        positions[8*term+:8] <= FIRST[7:0] + term[7:0];
    end
  end
endmodule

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

  // The first stage: which bytes are accepted.
  wire [8*DRAWS-1:0] drawn = bytes[{used[6:0], 3'd0}+:8*DRAWS];
  reg [8*DRAWS-1:0] step_i, step_j, swap, accepted_i, accepted_swap;
  reg [3:0] taken;
  reg [8:0] margin;
  reg [7:0] i;
  reg accept;
  integer d, t;

  always @* begin
    taken = 0;
    for (d = 0; d < DRAWS; d = d + 1) begin
      // Against the cycle's first i, so that only a small count ripples from byte to byte.
      margin = {1'b0, drawn[8*d+:8]} - {1'b0, next[7:0]};
      i = next[7:0] + {4'd0, taken};
      accept = (margin[8] || (margin[7:4] == 0 && margin[3:0] <= taken))
             && !(&next[7:4] && {1'b0, next[3:0]} + {1'b0, taken} > 15);
      accepted_i[8*d+:8] = i;
      accepted_swap[8*d+:8] = accept ? i ^ drawn[8*d+:8] : 8'd0;
      taken = taken + {3'd0, accept};
    end
  end

  assign complete = next[8];
  assign done = complete || used[7];

  // The second stage: the swaps.
  reg [39*8-1:0] moved;
  reg [5:0] own;

  always @* begin
    moved = positions;
    for (d = 0; d < DRAWS; d = d + 1)
      for (t = 0; t < TERMS; t = t + 1) begin
        own = FIRST[5:0] + t[5:0];
        if (moved[8*t+:8] == step_j[8*d+:8] || step_i[8*d+:6] == own)
          moved[8*t+:8] = moved[8*t+:8] ^ swap[8*d+:8];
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
        next <= next + {5'd0, taken};
      end
    end else if (!hold) begin
      used <= 0;
      next <= FIRST;
      for (term = 0; term < TERMS; term = term + 1)
        positions[8*term+:8] <= FIRST[7:0] + term[7:0];
    end
  end
endmodule

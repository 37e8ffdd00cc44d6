// SampleInBall (FIPS 204, Algorithm 29), as the positions of the challenge's 39 terms.
//
// Term t has sign bit t. Step t puts it at j, and moves any term that was there to i = 217 + t.
module wattle_sampler #(
    parameter DRAWS = 1  // bytes in each cycle: 1 to 12
) (
    input                 clk,
    input                 run,
    input                 restart,  // the next bytes are another challenge's
    input      [8*DRAWS-1:0] bytes,
    output                enough,  // these end it, and the positions are final two cycles on
    output reg [39*8-1:0] positions
);
  localparam TERMS = 39;
  localparam [7:0] FIRST = 217;  // 256 - TERMS

  reg [5:0] count;  // of steps

  // The first stage: which bytes are accepted. at_least[k] says that k of them have been so far.
  reg [DRAWS:0] at_least, was;
  reg [8*DRAWS-1:0] accepted;
  reg [DRAWS-1:0] wanted;
  reg [8:0] excess;
  reg [5:0] after;
  integer d, k;

  always @* begin
    at_least = 1;
    {accepted, after} = 0;
    for (d = 0; d < DRAWS; d = d + 1) begin
      excess = {1'b0, bytes[8*d+:8]} - {1'b0, FIRST + {2'd0, count}};
      was = at_least;
      for (k = 0; k <= d; k = k + 1) begin
        at_least[k+1] = was[k+1] || (was[k] && (excess[8] || (excess[7:4] == 0 && excess[3:0] <= k[3:0])));
        accepted[8*k+:8] = accepted[8*k+:8] | {8{at_least[k+1] && !was[k+1]}} & bytes[8*d+:8];
      end
    end
    was = at_least & ~(at_least >> 1);
    for (k = 0; k <= DRAWS; k = k + 1) after = after | {6{was[k]}} & count + k[5:0];
    for (k = 0; k < DRAWS; k = k + 1) wanted[k] = at_least[k+1] && count < TERMS - k[5:0];
  end

  assign enough = after >= TERMS;

  // The second stage: steps first_step + k, for each k that is `taken`. Within the cycle a term may
  // move more than once, so this works backwards to where each ends up.
  reg [5:0] first_step;
  reg [3:0] turn;  // first_step mod DRAWS
  reg [8*DRAWS-1:0] j, moved_to, put_at, by_term;
  reg [DRAWS-1:0] taken, finds_old;
  reg [7:0] i;
  integer s, later, stage;

  always @* begin
    {moved_to, put_at} = 0;
    finds_old = taken;
    for (s = DRAWS - 1; s >= 0; s = s - 1) begin
      i = FIRST + s[7:0] + {2'd0, first_step};
      moved_to[8*s+:8] = i | 8'hc0;
      put_at[8*s+:8] = j[8*s+:8];
      for (later = DRAWS - 1; later > s; later = later - 1) begin
        if (taken[later] && j[8*later+:8] == i) moved_to[8*s+:8] = moved_to[8*later+:8];
        if (taken[later] && j[8*later+:8] == j[8*s+:8]) begin
          put_at[8*s+:8] = moved_to[8*later+:8];
          finds_old[later] = 0;
        end
      end
    end
    by_term = put_at;
    for (stage = 0; (1 << stage) < DRAWS; stage = stage + 1)
      if (turn[stage]) by_term = by_term << (8 << stage) | by_term >> 8 * DRAWS - (8 << stage);
  end

  function [7:0] move(input [7:0] position);
    reg hit, any;
    integer n;
    begin
      {move, any} = 0;
      for (n = 0; n < DRAWS; n = n + 1) begin
        hit = finds_old[n] && position == j[8*n+:8];
        any = any || hit;
        move = move | {8{hit}} & moved_to[8*n+:8];
      end
      if (!any) move = position;
    end
  endfunction

  function [3:0] modulo_draws(input [5:0] steps);
    integer n, rest;
    begin
      modulo_draws = 0;
      for (n = 0; n < TERMS; n = n + DRAWS)
        for (rest = 0; rest < DRAWS; rest = rest + 1)
          if ({26'd0, steps} == n + rest) modulo_draws = modulo_draws | rest[3:0];
    end
  endfunction

  integer t;

  always @(posedge clk) begin
    if (run) begin
      count <= after;
      {first_step, turn, j, taken} <= {count, modulo_draws(count), accepted, wanted};
      // A term whose step has not come takes anything.
      for (t = 0; t < TERMS; t = t + 1)
        positions[8*t+:8] <= t[5:0] < first_step ? move(positions[8*t+:8]) : by_term[8*(t%DRAWS)+:8];
    end
    if (restart) count <= 0;
  end
endmodule

// One coefficient's share of FIPS 204, Algorithm 7, lines 20 to 28, in two cycles: the first adds,
// and the second, which the caller registers, compares. Like z in a signature, y, w0 and r0 are held
// as gamma1 minus the coefficient.
//
// While c * s2 is within beta, LowBits(w - c * s2) is below gamma2 - beta exactly when w0 - c * s2
// is, and the two are then equal.
module wattle_judge (
    input         clk,
    input  [17:0] y,
    input  [17:0] w0,
    input         w1_is_zero,
    input  [ 7:0] cs1,  // the products are signed
    input  [ 7:0] cs2,
    input  [18:0] ct0,
    output [17:0] z,
    output        hint,
    output        rejects
);
  localparam signed [19:0] GAMMA1 = 131072, GAMMA2 = 95232, BETA = 78;

  reg signed [19:0] response, r0, shift;
  reg on_first_step;

  always @(posedge clk) begin
    response <= {2'd0, y} - {{12{cs1[7]}}, cs1};
    r0 <= {2'd0, w0} + {{12{cs2[7]}}, cs2};
    shift <= {ct0[18], ct0};
    on_first_step <= w1_is_zero;
  end

  // gamma1 - (r0 + c * t0). The high bits stay for -gamma2 < r0 + c * t0 <= gamma2; Decompose also
  // gives -gamma2 to the step where w1 is zero.
  wire signed [19:0] shifted = r0 - shift;

  assign z = response[17:0];
  assign hint = shifted < GAMMA1 - GAMMA2 || shifted > GAMMA1 + GAMMA2
              || (shifted == GAMMA1 + GAMMA2 && !on_first_step);
  assign rejects = response <= BETA || response >= 2 * GAMMA1 - BETA
                 || r0 <= GAMMA1 - GAMMA2 + BETA || r0 >= GAMMA1 + GAMMA2 - BETA
                 || shift <= -GAMMA2 || shift >= GAMMA2;
endmodule

// One coefficient's share of FIPS 204, Algorithm 7, lines 20 to 28. The response, the verdict and the
// hint come a cycle after the inputs.
//
// Like z in a signature, r0 is held as gamma1 minus the coefficient, and y and w0 as that less 78.
// Whatever passes 0 or 2^18 on the way lands where it is rejected, so 18 bits are enough.
//
// While c * s2 is within beta, LowBits(w - c * s2) is below gamma2 - beta exactly when w0 - c * s2
// is, and the two are then equal.
module wattle_judge (
    input             clk,
    input      [17:0] y,
    input      [17:0] w0,
    input             w1_is_zero,
    input      [ 9:0] cs1,  // as wattle_products gives them
    input      [ 9:0] cs2,
    input      [31:0] ct0,
    output reg [17:0] z,
    output            rejects,
    output            hint
);
  localparam [17:0] GAMMA1 = 131072, GAMMA2 = 95232, BETA = 78;
  localparam [18:0] T0_BIAS = 159744;
  localparam [19:0] MIDDLE = {2'd0, GAMMA1} + {1'b0, T0_BIAS};

  reg [17:0] r0;
  reg [18:0] shift;
  reg on_first_step;

  // MIDDLE - (r0 + c * t0). The high bits stay for -gamma2 < r0 + c * t0 <= gamma2; Decompose also
  // gives -gamma2 to the step where w1 is zero.
  wire [19:0] shifted = {2'd0, r0} + {1'b0, shift};
  wire [19:0] highest = MIDDLE + {2'd0, GAMMA2};

  always @(posedge clk) begin
    z <= y + {10'd0, cs1[7:0]} + {16'd0, cs1[9:8]};
    r0 <= w0 + {10'd0, cs2[7:0]} + {16'd0, cs2[9:8]};
    shift <= ct0[18:0] + {6'd0, ct0[31:19]};
    on_first_step <= w1_is_zero;
  end

  assign hint = shifted < MIDDLE - {2'd0, GAMMA2} || shifted > highest
              || (shifted == highest && !on_first_step);
  assign rejects = z <= BETA || z >= 18'd0 - BETA
                 || r0 <= GAMMA1 - GAMMA2 + BETA || r0 >= GAMMA1 + GAMMA2 - BETA
                 || shift <= T0_BIAS - {1'b0, GAMMA2} || shift >= T0_BIAS + {1'b0, GAMMA2};
endmodule

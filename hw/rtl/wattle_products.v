// c * s1, c * s2 and c * t0, one row in each cycle, two cycles after the row is named.
//
// A row is WIDTH neighbouring coefficients of all four polynomials: cell 4 * column + polynomial.
// Each term of c has its own copy of the key, whose word r holds the coefficients from r on. So a
// row of the products is one read of each copy and a sum, with no shifter and no accumulator.
//
// wattle_key keeps each coefficient so that complementing negates it. Each product comes as two
// numbers in wattle_sum's planes, which add up to 78 - c * s1, 78 + c * s2 and 159744 - c * t0.
module wattle_products #(
    parameter WIDTH = 1
) (
    input                   clk,
    input                   key_write,
    input  [           7:0] key_at,
    input  [4*WIDTH*19-1:0] key_row,
    input  [      39*8-1:0] positions,
    input  [          38:0] signs,
    input  [           7:0] first_column,
    output [4*WIDTH*10-1:0] cs1,  // 8 planes, and then 2
    output [4*WIDTH*10-1:0] cs2,
    output [4*WIDTH*32-1:0] ct0   // 19 planes, and then 13
);
  localparam CELLS = 4 * WIDTH;

  wire [39*3*CELLS-1:0] s1, s2;
  wire [39*14*CELLS-1:0] t0;
  reg [38:0] negative;

  genvar t, column;
  generate
    for (t = 0; t < 39; t = t + 1) begin : term
      wire [8:0] from = {1'b0, first_column} - {1'b0, positions[8*t+:8]};

      wattle_ram #(.WIDTH(19 * CELLS), .DEPTH(256)) copy (
          .clk(clk), .write(key_write), .write_at(key_at), .write_data(key_row), .read_at(from[7:0]),
          .read_data({t0[CELLS*(14*t+1)+:13*CELLS], s2[3*CELLS*t+:3*CELLS], s1[3*CELLS*t+:3*CELLS]}));

      // X^256 = -1.
      always @(posedge clk) negative[t] <= signs[t] ^ from[8];

      // Negating t0 takes a one besides. A word's coefficients past the 256th are negated already.
      for (column = 0; column < WIDTH; column = column + 1) begin : columns
        localparam [3:0] WRAPS_FROM = 8 - column;
        reg wraps;

        always @(posedge clk) wraps <= &from[7:3] && {1'b0, from[2:0]} >= WRAPS_FROM;
        assign t0[14*CELLS*t+4*column+:4] = {4{wraps}};
      end
    end
  endgenerate

  wattle_sum #(.CELLS(CELLS)) sum_s1 (
      .clk(clk), .terms(s1), .negative(negative), .most(cs1[0+:8*CELLS]), .rest(cs1[8*CELLS+:2*CELLS]));
  wattle_sum #(.CELLS(CELLS)) sum_s2 (
      .clk(clk), .terms(s2), .negative(negative), .most(cs2[0+:8*CELLS]), .rest(cs2[8*CELLS+:2*CELLS]));
  wattle_sum #(.BITS(13), .CELLS(CELLS)) sum_t0 (
      .clk(clk), .terms(t0), .negative(negative), .most(ct0[0+:19*CELLS]),
      .rest(ct0[19*CELLS+:13*CELLS]));
endmodule

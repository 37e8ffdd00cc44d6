// c * s1, c * s2 and c * t0, one row in each cycle, two cycles after the row is named.
//
// A row is WIDTH neighbouring coefficients of all four polynomials: cell 4 * column + polynomial.
// Each term of c has its own copy of the key, whose word r holds the coefficients from r on. So a
// row of the products is one read of each copy and a sum, with no shifter and no accumulator.
//
// The key's fields are as the secret key packs them: v = B - s, in n bits. With M = 2^n - 1,
// +s = ~v + B - M and -s = v - B. So a product with F negative terms is the sum of those ~v and v,
// plus 39 (B - M) + F (M - 2 B).
module wattle_products #(
    parameter WIDTH = 1
) (
    input                      clk,
    input                      key_write,
    input  [              7:0] key_at,
    input  [4*WIDTH*19-1:0]    key_row,  // in each cell: s1, s2, then t0
    input  [         39*8-1:0] positions,
    input  [             38:0] signs,
    input  [              7:0] first_column,
    output [4*WIDTH*8-1:0]     cs1,
    output [4*WIDTH*8-1:0]     cs2,
    output [4*WIDTH*19-1:0]    ct0
);
  wire [4*WIDTH*19-1:0] words[0:38];

  genvar t, column, poly;
  generate
    for (t = 0; t < 39; t = t + 1) begin : term
      wattle_ram #(.WIDTH(4 * WIDTH * 19), .DEPTH(256)) copy (
          .clk(clk), .write(key_write), .write_at(key_at), .write_data(key_row),
          .read_at(first_column - positions[8*t+:8]), .read_data(words[t]));
    end

    for (column = 0; column < WIDTH; column = column + 1) begin : columns
      reg [38:0] negative;
      reg [5:0] count;
      reg [7:0] small_bias;
      reg [18:0] large_bias;
      integer n;

      always @* begin
        count = 0;
        for (n = 0; n < 39; n = n + 1) count = count + {5'd0, negative[n]};
      end

      integer m;
      always @(posedge clk) begin
        // X^256 = -1.
        for (m = 0; m < 39; m = m + 1)
          negative[m] <= signs[m] ^ ((first_column | column[7:0]) < positions[8*m+:8]);
        small_bias <= 8'd3 * {2'd0, count} - 8'd195;
        large_bias <= -19'd159705 - {13'd0, count};
      end

      for (poly = 0; poly < 4; poly = poly + 1) begin : polys
        localparam CELL = 4 * column + poly;
        wire [39*3-1:0] s1, s2;
        wire [39*13-1:0] t0;
        wire [7:0] s1_sum, s2_sum;
        wire [18:0] t0_sum;

        for (t = 0; t < 39; t = t + 1) begin : gather
          assign {t0[13*t+:13], s2[3*t+:3], s1[3*t+:3]} = words[t][19*CELL+:19];
        end
        wattle_sum sum_s1 (.clk(clk), .fields(s1), .negative(negative), .sum(s1_sum));
        wattle_sum sum_s2 (.clk(clk), .fields(s2), .negative(negative), .sum(s2_sum));
        wattle_sum #(.BITS(13), .SUM_BITS(19)) sum_t0 (
            .clk(clk), .fields(t0), .negative(negative), .sum(t0_sum));
        assign cs1[8*CELL+:8] = s1_sum + small_bias;
        assign cs2[8*CELL+:8] = s2_sum + small_bias;
        assign ct0[19*CELL+:19] = t0_sum + large_bias;
      end
    end
  endgenerate
endmodule

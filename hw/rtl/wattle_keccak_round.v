// One round of Keccak-f[1600] (FIPS 202, section 3.3), shaped as three levels of four-input LUTs:
// partial parities, theta, and chi with iota.
module wattle_keccak_round (
    input  [1599:0] given,
    input  [   6:0] constant,  // bit j goes to bit 2^j - 1 of the first lane
    input           keep_capacity,  // or zero it, with the spare input of chi's LUTs
    output [1599:0] result
);
  // Algorithm 2.
  function integer rho(input integer lane);
    integer t, x, y, next_y;
    begin
      rho = 0;
      x = 1;
      y = 0;
      for (t = 0; t < 24; t = t + 1) begin
        if (x + 5 * y == lane) rho = (t + 1) * (t + 2) / 2 % 64;
        next_y = (2 * x + 3 * y) % 5;
        x = y;
        y = next_y;
      end
    end
  endfunction

  wire [63:0] a[0:24];
  wire [63:0] upper_parity[0:4];  // of a column's first four bits
  wire [63:0] lowest_pair[0:4];  // the fifth bits of both neighbouring columns
  wire [63:0] b[0:24];
  wire [63:0] iota = {constant[6], 31'd0, constant[5], 15'd0, constant[4], 7'd0, constant[3], 3'd0,
                      constant[2], 1'd0, constant[1:0]};

  genvar x, y;
  generate
    for (x = 0; x < 5; x = x + 1) begin : column
      localparam LEFT = (x + 4) % 5, RIGHT = (x + 1) % 5, SECOND = (x + 2) % 5;
      assign upper_parity[x] = (a[x] ^ a[x+5]) ^ (a[x+10] ^ a[x+15]);
      assign lowest_pair[x] = a[LEFT+20] ^ {a[RIGHT+20][62:0], a[RIGHT+20][63]};
      wire [63:0] upper_pair = upper_parity[LEFT] ^ {upper_parity[RIGHT][62:0], upper_parity[RIGHT][63]};
      for (y = 0; y < 5; y = y + 1) begin : row
        localparam LANE = x + 5 * y, OFFSET = rho(LANE);
        wire [63:0] mixed = (a[LANE] ^ lowest_pair[x]) ^ upper_pair;
        assign a[LANE] = given[64*LANE+:64];
        assign b[y+5*((2*x+3*y)%5)] = mixed << OFFSET | mixed >> 64 - OFFSET;
        assign result[64*LANE+:64] = {64{LANE < 17 || keep_capacity}}
            & (b[LANE] ^ (~b[RIGHT+5*y] & b[SECOND+5*y]) ^ (LANE == 0 ? iota : 64'd0));
      end
    end
  endgenerate
endmodule
